// The page's own reloads, which lose nothing, as against the player's closing it.

let isReloading = false;

export function reloadPage(): void {
  isReloading = true;
  location.reload();
}

/** Has the browser ask first, whenever `wouldLose` says so. */
export function askBeforeClosing(wouldLose: () => boolean): void {
  addEventListener("beforeunload", (event) => {
    if (!isReloading && wouldLose()) event.preventDefault();
  });
}
