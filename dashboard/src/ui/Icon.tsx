const CIRCLE = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Z";

/** Outlines on a grid of 16. */
const PATHS = {
  llm_call: "M8 2c.6 3.6 2.4 5.4 6 6-3.6.6-5.4 2.4-6 6-.6-3.6-2.4-5.4-6-6 3.6-.6 5.4-2.4 6-6Z",
  tool_call: "M3 4.5 6.5 8 3 11.5M8.5 12H13",
  tool_result: "M13 3.5V7a2.5 2.5 0 0 1-2.5 2.5H3M6 6.5l-3 3 3 3",
  sub_agent: "M3 5.5h10V13H3ZM8 5.5v-3M6 8.5v1.5M10 8.5v1.5",
  event: "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5ZM2 8h3.5M10.5 8H14",
  completed: `${CIRCLE}M5.5 8.2l1.8 1.8 3.2-3.7`,
  failed: `${CIRCLE}M6 6l4 4M10 6l-4 4`,
  running: "M14 8a6 6 0 1 1-6-6",
  paused: `${CIRCLE}M6.5 6v4M9.5 6v4`,
  incomplete: `${CIRCLE}M5.5 8h5`,
  warning: "M8 2.5 14 13H2ZM8 6.5V9M8 11v.1",
  info: `${CIRCLE}M8 7.5V11M8 5.2v.1`,
  clock: `${CIRCLE}M8 4.8V8l2.2 1.4`,
  chevron: "M6 4l4 4-4 4",
  play: "M5 3v10l8-5Z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  next: "M4 4v8l6-4ZM12.5 4v8",
  prev: "M12 4v8L6 8ZM3.5 4v8",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.5 10.5 14 14",
  compare: "M2.5 5H13M10.5 2.5 13 5l-2.5 2.5M13.5 11H3M5.5 8.5 3 11l2.5 2.5",
  fork: "M4.5 5.5v8.5M4.5 2.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3ZM11.5 3.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3ZM11.5 6.5c0 3.5-7 2-7 5.5",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  upload: "M8 10.5v-8M5 5.5l3-3 3 3M2.5 10v3.5h11V10",
  download: "M8 2.5v8M5 7.5l3 3 3-3M2.5 10v3.5h11V10",
  chart: "M3 13.5v-5M8 13.5v-11M13 13.5v-8",
  plus: "M8 3v10M3 8h10",
  down: "M8 3v10M4.5 9.5 8 13l3.5-3.5",
  copy: "M5.5 5.5h8v8h-8ZM10.5 3V2.5h-8v8H3",
  check: "M3 8.5 6.5 12 13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
  lock: "M3.5 7h9v6.5h-9ZM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  eye: "M1.5 8C3 5 5.3 3.5 8 3.5S13 5 14.5 8C13 11 10.7 12.5 8 12.5S3 11 1.5 8ZM8 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4Z",
  leave: "M6.5 2.5h-4v11h4M6.5 8H14M11 5l3 3-3 3",
  theme: `${CIRCLE}M8 2v12M8 5h4.5M8 8h6M8 11h4.5`,
  keys: "M1.5 4h13v8.5h-13ZM4.5 7v.1M8 7v.1M11.5 7v.1M5.5 10h5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
