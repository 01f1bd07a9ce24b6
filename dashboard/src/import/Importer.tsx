import "./import.css";
import { createContext, type ReactNode, use, useRef, useState } from "react";
import { Needs } from "../access/Needs";
import { useMay } from "../access/roles";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Paged } from "../ui/Paged";
import { FileReport } from "./FileReport";
import { useFileDrop } from "./useFileDrop";
import { isSettled, useImports } from "./useImports";

const Importing = createContext({ start: (_files: File[]) => {}, isBusy: false });

/** Stands around all pages, so that an import outlasts the one on which it began. */
export function Importer({ children }: { children: ReactNode }) {
  const [open, setOpen] = useState(false);
  const { imports, add, forgetSettled } = useImports(() => setOpen(true));
  const mayImport = useMay("ingest");
  const isHeldOver = useFileDrop(start);
  const isBusy = !imports.every(isSettled);

  function start(files: File[]) {
    if (files.length === 0 || !mayImport) return;
    add(files);
    setOpen(true);
  }

  function close() {
    setOpen(false);
    forgetSettled();
  }

  return (
    <Importing value={{ start, isBusy }}>
      {children}
      {isHeldOver && (
        <div className="drop-zone">
          <Icon name={mayImport ? "upload" : "lock"} />
          <Needs permission="ingest" to="import files">
            <strong>Drop to import</strong>
            <span className="muted">Trace exports, chat transcripts and action logs</span>
          </Needs>
        </div>
      )}
      {open && (
        <Dialog title="Import" wide onClose={close}>
          <ul className="imports">
            <Paged items={imports}>{(each) => <FileReport of={each} onLeave={close} />}</Paged>
          </ul>
          <div className="row">
            <span className="muted grow">
              {isBusy ? "Closing this does not stop the import." : "Importing a file again adds nothing."}
            </span>
            <ImportButton>Import more</ImportButton>
          </div>
        </Dialog>
      )}
    </Importing>
  );
}

export function ImportButton({ className = "", children }: { className?: string; children: ReactNode }) {
  const { start, isBusy } = use(Importing);
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" className={`button ${className}`} onClick={() => chooser.current?.click()}>
        <Icon name={isBusy ? "running" : "upload"} /> {children}
      </button>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          start([...(target.files ?? [])]);
          // Or the same file could not be chosen again.
          target.value = "";
        }}
      />
    </>
  );
}
