// Tries a login on a connection of its own, which stays out of the world, so that a refusal disturbs no game.
import type { Credentials, Message } from "../net/messages";
import type { Login, SavedLogins } from "./saved_logins";

const patienceMs = 30_000;
// A server allows an address 120 logins a minute, unless its operator says otherwise.
const mostTokensChecked = 32;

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

/**
 * A refused token may mean that another world is being served, so this finds out which of the others belong to it.
 * One that was refused before and is welcome now proves it: the latest played of those is returned.
 */
export async function checkOtherTokens(
  server: string,
  logins: SavedLogins,
  refused: string,
): Promise<Login | undefined> {
  const others = logins.all().filter(({ token }) => token !== refused);
  let returned: Login | undefined;
  for (const saved of others.slice(0, mostTokensChecked)) {
    const { token } = saved;
    const answer = await checkLogin(server, { token });
    if (answer.retry) break;
    const login = answer.type === "welcome" && { token, player: String(answer.player), name: String(answer.name) };
    logins.update(token, { refused: Boolean(answer.expired), ...login });
    if (login && saved.refused) returned ??= login;
  }
  return returned;
}
