const TYPING_MS = 250;

/** For a read that follows a field: one that is typed over is aborted before it is sent. */
export async function pauseInTyping(signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
  signal.throwIfAborted();
}
