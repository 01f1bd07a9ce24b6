/** The entry of an exported recording. vite.config.ts builds it into one script and one style sheet. */

import "../../ui/theme.css";
import "../../ui/base.css";
import "../../ui/controls.css";
import "../../ui/parts.css";
import "../../payload/payload.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { cache } from "../../api/cache";
import { restoreTheme } from "../../app/theme";
import { Empty } from "../../ui/States";
import { navigateInHash, useHashLocation, useHashSearch } from "../hashAddress";
import { type Index, readFile } from "./files";
import { openingLink } from "./links";
import { standInForServer } from "./standIn";
import { Viewer } from "./Viewer";

const root = createRoot(document.getElementById("root") as HTMLElement);

function show(index: Index) {
  standInForServer(index);
  if (!location.hash) navigateInHash(openingLink(index), { replace: true });
  root.render(
    <QueryClientProvider client={cache}>
      <Router hook={useHashLocation} searchHook={useHashSearch} hrefs={(href) => `#${href}`}>
        <Viewer index={index} />
      </Router>
    </QueryClientProvider>,
  );
}

function showFailure(error: Error) {
  root.render(
    <Empty icon="warning" title="The recording could not be opened">
      <p role="alert">{error.message}</p>
    </Empty>,
  );
}

restoreTheme();
readFile<Index>("index").then(show, showFailure);
