// A player who needs no picture, and so costs a test next to nothing.
import type { Page } from "playwright-core";
import type { Message } from "../../src/net/messages";

/** Asks each in turn, on one connection from a page of the server's, which stays open. Returns their answers. */
export function playByJson(page: Page, ...requests: Message[]): Promise<Message[]> {
  return page.evaluate(
    (all) =>
      new Promise((resolve) => {
        const answers: Message[] = [];
        const socket = new WebSocket(`ws://${location.host}/ws`, "myriad.json");
        const ask = () => socket.send(JSON.stringify({ ...all[answers.length], id: answers.length + 1 }));
        socket.onopen = ask;
        socket.onmessage = ({ data }) => {
          if (!JSON.parse(data).reply_to) return;
          if (answers.push(JSON.parse(data)) < all.length) ask();
          else resolve(answers);
        };
      }),
    requests,
  );
}
