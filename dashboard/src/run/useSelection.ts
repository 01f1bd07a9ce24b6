import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { setParams, useParams } from "../ui/useParams";

/** Browsers refuse to change the address more than about three times a second, and a replay is faster. */
const ADDRESS_MS = 350;

/** The id of the selected step, kept in the address. `onLinked` hears when a link or the Back button picks another. */
export function useSelection(onLinked?: () => void): [string | undefined, (id: string) => void] {
  const inAddress = useParams().step;
  const [unwritten, setUnwritten] = useState<string>();
  const written = useRef({ id: inAddress, at: 0 });

  const linked = useEffectEvent(() => {
    setUnwritten(undefined);
    onLinked?.();
  });
  useLayoutEffect(() => {
    if (inAddress === written.current.id) return;
    written.current.id = inAddress;
    linked();
  }, [inAddress]);

  useEffect(() => {
    if (unwritten === undefined) return;
    const write = () => {
      written.current = { id: unwritten, at: Date.now() };
      setParams({ step: unwritten });
      setUnwritten((latest) => (latest === unwritten ? undefined : latest));
    };
    const timer = setTimeout(write, Math.max(0, written.current.at + ADDRESS_MS - Date.now()));
    return () => clearTimeout(timer);
  }, [unwritten]);

  return [unwritten ?? inAddress, setUnwritten];
}
