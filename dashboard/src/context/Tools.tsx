import { use } from "react";
import type { ToolDefinition } from "../api/types";
import { LongText } from "../payload/LongText";
import { holds, Sought } from "../payload/sought";
import { Value } from "../payload/Value";
import { Card } from "../ui/Card";
import { oneLine, plural } from "../ui/format";
import { Paged } from "../ui/Paged";
import { type Estimate, Share } from "./Share";

type Props = { tools: ToolDefinition[]; estimate?: Estimate; startsOpen?: boolean };

export function Tools({ tools, estimate, startsOpen }: Props) {
  const sought = use(Sought);
  if (tools.length === 0) return null;
  return (
    <Card
      title={plural(tools.length, "tool")}
      preview={oneLine(tools.map((tool) => tool.name).join(", "))}
      marks={estimate && <Share {...estimate} />}
      startsOpen={startsOpen}
    >
      <Paged items={tools}>
        {({ name, description, parameters }) => (
          <Card
            title={<code>{oneLine(name)}</code>}
            preview={oneLine(description ?? "")}
            startsOpen={holds([description, parameters], sought)}
          >
            {description && <LongText text={description} />}
            {parameters === null ? <p className="muted">No parameters were recorded.</p> : <Value value={parameters} />}
          </Card>
        )}
      </Paged>
    </Card>
  );
}
