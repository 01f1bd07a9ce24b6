/** True in an exported recording, which has no server behind it: nothing there can be changed or searched. */
export const IS_RECORDING = "agentDebuggerRecording" in window;
