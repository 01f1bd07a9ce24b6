import { Link } from "wouter";
import { IS_RECORDING } from "../share/recording";
import { Icon } from "./Icon";
import { recentLink } from "./links";

/** Beside an agent's name. `brief` leaves only the icon. */
export function RecentLink({ agent, brief }: { agent: string | null | undefined; brief?: boolean }) {
  if (!agent || IS_RECORDING) return null;
  const label = `Narrate the last five minutes of ${agent}`;
  return (
    <Link className="button quiet small" href={recentLink(agent)} aria-label={label} title={label}>
      <Icon name="clock" /> {!brief && <span className="clip">Narrate the last five minutes</span>}
    </Link>
  );
}
