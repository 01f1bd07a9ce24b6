import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { cache } from "../api/cache";
import { send } from "../api/client";
import { NARRATION, type Narration } from "./queries";

/** The address that asks the model, from a step on. */
export type AskPath = (start: string | null) => string;

/** Asks the model a part at a time, until it is done, fails or is stopped, or the screen is left. */
export function useAsking() {
  const isWanted = useRef(false);
  const [isStopping, setStopping] = useState(false);
  useEffect(
    () => () => {
      isWanted.current = false;
    },
    [],
  );

  const asking = useMutation({
    mutationFn: async ({ path, start }: { path: AskPath; start: string | null }) => {
      isWanted.current = true;
      setStopping(false);
      let answer: Narration;
      do {
        answer = await send<Narration>("POST", path(start));
        start = answer.resume_at;
        await cache.invalidateQueries({ queryKey: [NARRATION] });
      } while (start && !answer.message && isWanted.current);
      return { message: answer.message, resumeAt: answer.resume_at };
    },
  });

  function stop() {
    isWanted.current = false;
    setStopping(true);
  }

  return {
    ask: (path: AskPath) => asking.mutate({ path, start: asking.data?.resumeAt ?? null }),
    stop,
    isAsking: asking.isPending,
    isStopping,
    problem: asking.error?.message ?? asking.data?.message,
  };
}
