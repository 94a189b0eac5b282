// Tries a login on a connection of its own, which stays out of the world, so that a refusal disturbs no game.
import type { Credentials, Message } from "./messages";
import type { SavedLogins } from "./saved_logins";

const patienceMs = 30_000;
// A server allows an address 120 logins a minute, unless its operator says otherwise.
const mostTokensChecked = 100;

/** Answers with a welcome or a refusal. */
export function checkLogin(server: string, credentials: Credentials): Promise<Message> {
  return new Promise((resolve) => {
    const socket = new WebSocket(server, "myriad.json");
    const finish = (answer: Message) => {
      clearTimeout(timer);
      socket.close();
      resolve(answer);
    };
    const fail = (reason: string) => finish({ type: "refused", reason, retry: true });
    const timer = setTimeout(fail, patienceMs, "the server did not answer");
    socket.onopen = () => socket.send(JSON.stringify({ type: "login", id: 1, lobby: true, ...credentials }));
    socket.onclose = ({ reason }) => fail(reason || "the server cannot be reached");
    socket.onmessage = ({ data }) => {
      const reply: Message = JSON.parse(data);
      if (reply.type === "welcome" || reply.type === "refused") finish(reply);
    };
  });
}

/** One refused token may mean another world, so this finds out which of the others belong to it. */
export async function checkOtherTokens(server: string, logins: SavedLogins, refused: string): Promise<void> {
  const others = logins.all().filter(({ token }) => token !== refused);
  for (const { token } of others.slice(0, mostTokensChecked)) {
    const answer = await checkLogin(server, { token });
    if (answer.retry) return;
    const who = answer.type === "welcome" && { player: String(answer.player), name: String(answer.name) };
    logins.update(token, { refused: Boolean(answer.expired), ...who });
  }
}
