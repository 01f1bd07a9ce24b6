import type { Step } from "../api/types";

export function StepMarks(_props: { step: Step }) {
  return null;
}
