import { useMutation } from "@tanstack/react-query";
import type { SubmitEvent } from "react";
import { get } from "../api/client";
import { type Timeline, timelinePath } from "../api/timeline";
import { localTime, timeIn } from "../ui/localTime";
import { setParams } from "../ui/useParams";
import type { State } from "./Items";

/** Goes to the last step that had ended by a time, which gives that state a link of its own. */
export function GoToTime({ timeline, at }: { timeline: Timeline; at: string | null }) {
  const search = useMutation({
    mutationFn: (time: string) => get<State>(timelinePath(timeline, "/state", { at: time })),
    onSuccess: ({ step_id }) => step_id && setParams({ step: step_id }, { replace: false }),
  });

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const time = timeIn(new FormData(event.currentTarget), "at");
    // Steps are timed more finely than the field is, so the whole of its millisecond counts.
    if (time) search.mutate(time.replace("Z", "999Z"));
  }

  const problem = search.error?.message ?? (search.data?.step_id === null && "No step had ended by then.");
  return (
    <form className="row wrap state-time" onSubmit={submit}>
      <label className="row">
        <span className="muted">State at</span>
        <input type="datetime-local" name="at" step={0.001} required defaultValue={localTime(at, "ms")} />
      </label>
      <button type="submit" className="button small">
        Go to that time
      </button>
      {problem && (
        <span className="danger" role="alert">
          {problem}
        </span>
      )}
    </form>
  );
}
