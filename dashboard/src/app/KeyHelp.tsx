import { useMay } from "../access/roles";
import { IS_RECORDING } from "../share/recording";
import { Dialog } from "../ui/Dialog";

const KEYS: Record<string, Record<string, string[]>> = {
  Anywhere: {
    Search: ["/", "Ctrl K"],
    "In the search: down, up": ["↓", "↑"],
    "In the search: all results": ["Shift Enter"],
    "Go to the runs": ["g"],
    "Go to the insights": ["Shift I"],
    "Light or dark": ["t"],
    "These keys": ["?"],
  },
  "Lists and the diff": {
    "Down, up": ["j", "k"],
    Open: ["Enter"],
    "Pick a run to compare": ["x"],
    "Compare the two picked": ["c"],
    "Clear the picks": ["Esc"],
    "Compare with the nearest passing run": ["n"],
    "Filter the list": ["f"],
    "Download as Parquet": ["s"],
    "In the diff: test the blame": ["b"],
    "In the review: resolve or reopen": ["x"],
  },
  Player: {
    "Play or pause": ["Space"],
    "Previous, next step": ["←", "→"],
    "Scrub back, forward a tenth": [",", "."],
    "Jump to a step": ["Shift J"],
    "Slower, faster": ["-", "+"],
    "Break on this step": ["b"],
    "All breakpoints": ["Shift B"],
    "Side by side: next difference": ["e"],
  },
  "A run or session": {
    "Overview or replay": ["Shift O"],
    "Next perspective": ["Shift V"],
    "Narrated caption on or off": ["d"],
    Export: ["s"],
    "Down, up the tree": ["j", "k"],
    "First, last step": ["Home", "End"],
    "Fold or unfold a step": ["o"],
    "Next error": ["e"],
    "Next suspect; list the suspects": ["x", "Shift X"],
    "Show or fold plumbing": ["p"],
    "Previous, next model call": ["[", "]"],
    "Chart tokens or the window": ["w"],
    "Open a sub-agent's own run": ["l"],
    "Compare with the nearest passing run": ["n"],
    "Compare with another run": ["c"],
    "About this run": ["i"],
    "List its forks": ["Shift K"],
    "Use it as the model or a test": ["u"],
  },
  "The selected step": {
    "Content, details, raw JSON": ["1", "2", "3"],
    "State, causes, lineage": ["4", "5", "6"],
    "Entities, notes": ["7", "8"],
    "In the lineage: trace a phrase": ["f"],
    "Bookmark it, write a note": ["m", "Shift M"],
    "Rendered or verbatim": ["v"],
    "Expand all messages": ["a"],
    "Copy as a request": ["r"],
    "Fork from it": ["Shift F"],
  },
  Insights: {
    "Statistics, batches, patterns, rules": ["1", "2", "3", "4"],
    "List these runs": ["r"],
    "Group by": ["b"],
    "Pick a group; compare two": ["x", "c"],
    "Swap A and B": ["w"],
    "In a chart: a point, a line": ["← →", "↑ ↓"],
    "New rule; edit a rule": ["n", "e"],
  },
  "A fork": {
    "Start the fork, or supply a result": ["Ctrl Enter"],
    "Fork again": ["Shift F"],
    "The fork's diff, the forked step": ["d", "o"],
  },
};

/** An exported recording has no lists, and cannot search, compare or write. */
const NEEDS_A_SERVER =
  /search|compare|picks|filter|review|export|bookmark|phrase|request|fork|test|insights|parquet|suspect/i;
const NEEDS_AN_EDITOR = /blame|resolve|bookmark|fork from|start the fork|fork again/i;
const NEEDS_AN_ADMIN = /new rule/i;

export function KeyHelp({ onClose }: { onClose: () => void }) {
  const mayEdit = useMay("edit");
  const isAdmin = useMay("admin");

  function isOffered([action]: [string, unknown]): boolean {
    if (IS_RECORDING && NEEDS_A_SERVER.test(action)) return false;
    return (mayEdit || !NEEDS_AN_EDITOR.test(action)) && (isAdmin || !NEEDS_AN_ADMIN.test(action));
  }

  return (
    <Dialog title="Keys" wide onClose={onClose}>
      <div className="key-help">
        {Object.entries(KEYS)
          .filter(isOffered)
          .map(([place, actions]) => (
            <section key={place}>
              <h3 className="eyebrow">{place}</h3>
              <dl>
                {Object.entries(actions)
                  .filter(isOffered)
                  .map(([action, keys]) => (
                    <div key={action}>
                      <dt>{action}</dt>
                      <dd>
                        {keys.map((key) => (
                          <kbd key={key}>{key}</kbd>
                        ))}
                      </dd>
                    </div>
                  ))}
              </dl>
            </section>
          ))}
      </div>
    </Dialog>
  );
}
