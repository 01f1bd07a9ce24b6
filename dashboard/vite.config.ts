import react from "@vitejs/plugin-react";
import { build, defineConfig, type Plugin } from "vite";

/** Also builds the viewer of exported recordings: one plain script and one style sheet, which need no server. */
function recordingViewer(): Plugin {
  return {
    name: "recording-viewer",
    apply: "build",
    async writeBundle({ dir }) {
      await build({
        configFile: false,
        root: this.environment.config.root,
        logLevel: "warn",
        plugins: [react()],
        build: {
          outDir: `${dir}/recording`,
          emptyOutDir: false,
          assetsInlineLimit: () => true,
          cssCodeSplit: false,
          modulePreload: false,
          chunkSizeWarningLimit: 2000,
          rolldownOptions: {
            input: "src/share/viewer/main.tsx",
            transform: { define: { "import.meta": "{}" } },
            output: { format: "iife", entryFileNames: "viewer.js", assetFileNames: "viewer[extname]" },
          },
        },
      });
    },
  };
}

export default defineConfig({
  plugins: [react(), recordingViewer()],
  build: {
    outDir: "../backend/agent_debugger/api/static",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 900,
  },
  server: { port: 5173, strictPort: true, proxy: { "/api": "http://127.0.0.1:4200" } },
});
