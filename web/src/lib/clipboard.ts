/**
 * Says whether the text was copied. Text that is still on its way must be passed as a promise, because Safari allows
 * a copy only during the key press or click itself.
 */
export async function copy(text: string | Promise<string>): Promise<boolean> {
  try {
    if (!isSecureContext) return copyByCommand(await text);
    const blob = Promise.resolve(text).then((ready) => new Blob([ready], { type: "text/plain" }));
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
    return true;
  } catch {
    return false;
  }
}

// Plain HTTP, as on a home network, has no clipboard API.
function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}
