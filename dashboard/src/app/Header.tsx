import { useState } from "react";
import { Link, useLocation } from "wouter";
import { Identity } from "../access/Identity";
import { useIsTeamAdmin, useMay } from "../access/roles";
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
  "/audit": "Audit",
  "/settings": "Settings",
};
const INSIGHTS = /^\/(stats|batches|patterns|rules)/;

export function Header() {
  const [path, navigate] = useLocation();
  const section = INSIGHTS.test(path) ? "/stats" : path;
  const [helping, setHelping] = useState(false);
  const mayImport = useMay("ingest");
  const hasAudit = useIsTeamAdmin();
  const pages = Object.entries(PAGES).filter(([href]) => href !== "/audit" || hasAudit);
  useKeys({ "?": () => setHelping(true), t: toggleTheme, g: () => navigate("/"), I: () => navigate("/stats") });

  return (
    <header className="top">
      <nav aria-label="Main">
        <Link href="/" className="brand">
          <img src={icon} alt="" />
          <span className="product">Agent Debugger</span>
        </Link>
        {pages.map(([href, name]) => (
          <Link key={href} href={href} aria-current={section === href ? "page" : undefined}>
            {name}
          </Link>
        ))}
      </nav>
      <SearchBox />
      <div className="row">
        {mayImport && <ImportButton className="quiet">Import</ImportButton>}
        <IconButton icon="keys" label="Keys" shortcut="?" onClick={() => setHelping(true)} />
        <IconButton icon="theme" label="Switch between light and dark" shortcut="t" onClick={toggleTheme} />
        <Identity />
      </div>
      {helping && <KeyHelp onClose={() => setHelping(false)} />}
    </header>
  );
}
