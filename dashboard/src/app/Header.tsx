import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { send } from "../api/client";
import icon from "../icon.svg";
import { ImportButton } from "../import/Importer";
import { SearchBox } from "../search/SearchBox";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { KeyHelp } from "./KeyHelp";
import { toggleTheme } from "./theme";

const PAGES = {
  "/": "Runs",
  "/sessions": "Sessions",
  "/stats": "Insights",
  "/review": "Review",
  "/settings": "Settings",
};
const INSIGHTS = /^\/(stats|batches|patterns|rules)/;

export function Header({ canSignOut }: { canSignOut: boolean }) {
  const [path, navigate] = useLocation();
  const section = INSIGHTS.test(path) ? "/stats" : path;
  const [helping, setHelping] = useState(false);
  // The reload leaves nothing that was read in memory.
  const signOut = useMutation({ mutationFn: () => send("DELETE", "/api/session"), onSuccess: () => location.reload() });
  useKeys({ "?": () => setHelping(true), t: toggleTheme, g: () => navigate("/"), I: () => navigate("/stats") });

  return (
    <header className="top">
      <nav aria-label="Main">
        <Link href="/" className="brand">
          <img src={icon} alt="" />
          <span className="product">Agent Debugger</span>
        </Link>
        {Object.entries(PAGES).map(([href, name]) => (
          <Link key={href} href={href} aria-current={section === href ? "page" : undefined}>
            {name}
          </Link>
        ))}
      </nav>
      <SearchBox />
      <div className="row">
        <ImportButton className="quiet">Import</ImportButton>
        <IconButton icon="keys" label="Keys" shortcut="?" onClick={() => setHelping(true)} />
        <IconButton icon="theme" label="Switch between light and dark" shortcut="t" onClick={toggleTheme} />
        {canSignOut && (
          <button type="button" className="button quiet" onClick={() => signOut.mutate()}>
            Sign out
          </button>
        )}
      </div>
      {helping && <KeyHelp onClose={() => setHelping(false)} />}
    </header>
  );
}
