import "./perspectives.css";
import { useKeys } from "../ui/useKeys";
import { AgentPerspective } from "./AgentPerspective";
import { BusinessPerspective } from "./BusinessPerspective";
import type { PerspectiveProps } from "./props";
import { SystemPerspective } from "./SystemPerspective";
import { UserPerspective } from "./UserPerspective";

const VIEWS = {
  agent: AgentPerspective,
  user: UserPerspective,
  system: SystemPerspective,
  business: BusinessPerspective,
};

export function Perspective({ of, ...props }: PerspectiveProps & { of: keyof typeof VIEWS }) {
  const { shown, selected, onSelect } = props;
  const move = (by: number) => onSelect(shown[shown.indexOf(selected) + by]);
  useKeys({ j: () => move(1), k: () => move(-1), Home: () => onSelect(shown[0]), End: () => onSelect(shown.at(-1)) });
  const View = VIEWS[of];
  return <View {...props} />;
}
