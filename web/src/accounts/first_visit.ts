// Windows that open together on a first visit take turns, so that they make one guest between them.

// Another window's process may see what this one has stored a moment late.
const storageLagMs = 1000;

/** `logIn` resolves once the server has answered. It is called at once where the browser offers no locks. */
export function visitInTurn(server: string, logIn: () => Promise<void>): void {
  const takeTurn = async () => {
    await logIn();
    await new Promise((done) => setTimeout(done, storageLagMs));
  };
  // Only a secure page has locks, and where storage is blocked they are refused.
  if (navigator.locks) navigator.locks.request(`myriad.first-visit ${server}`, takeTurn).catch(takeTurn);
  else takeTurn();
}
