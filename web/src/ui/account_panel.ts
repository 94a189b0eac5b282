// A dialog for logging in, creating an account and registering a guest. What the server says is shown as text.
import type { Connection } from "../connection";
import type { Message } from "../messages";

const markup = `
  <form>
    <h2 id="account-title"></h2>
    <p role="alert"></p>
    <label data-when="out guest">Name
      <input name="username" autocomplete="username" maxlength="32" autocapitalize="off" spellcheck="false" required />
    </label>
    <label data-when="out guest">Password
      <input name="password" type="password" autocomplete="current-password" maxlength="250" required />
    </label>
    <label data-when="out">Invite code, if this server needs one
      <input name="invite" autocomplete="off" maxlength="40" spellcheck="false" />
    </label>
    <div>
      <button value="register" data-when="guest"></button>
      <button value="login" data-when="out guest">Log in</button>
      <button value="create" data-when="out">Create account</button>
      <button value="play" data-when="out" formnovalidate>Play</button>
      <button value="logout" data-when="member" formnovalidate>Log out</button>
      <button value="close" data-when="guest member" formnovalidate>Close</button>
    </div>
  </form>`;

type Standing = "out" | "guest" | "member";

export class AccountPanel {
  private readonly dialog = document.body.appendChild(document.createElement("dialog"));
  private readonly form: HTMLFormElement;
  private standing: Standing = "out";
  private loggingIn = false;

  constructor(
    private readonly opener: HTMLElement,
    private readonly connection: Pick<Connection, "logIn" | "resume" | "send" | "ask">,
    registerLabel = "Keep this realm",
  ) {
    this.dialog.innerHTML = markup;
    this.part("[value=register]").textContent = registerLabel;
    this.dialog.setAttribute("aria-labelledby", "account-title");
    this.form = this.part("form");
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.act((event.submitter as HTMLButtonElement).value);
    };
    this.dialog.id = "account-panel";
    this.form.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      // The browser would press the first button, even a hidden one.
      event.preventDefault();
      this.form.requestSubmit(this.part<HTMLButtonElement>("button:not([hidden])"));
    };
    opener.onclick = () => this.dialog.showModal();
    // Space is a hotkey, and must not open this again.
    this.dialog.onclose = () => opener.blur();
    this.show("out", "");
  }

  joined(name: string): void {
    if (this.loggingIn || this.standing === "out") this.dialog.close();
    if (!this.dialog.open) this.form.reset();
    this.loggingIn = false;
    this.show(name ? "member" : "guest", name);
  }

  shutOut(reason: string): void {
    this.show("out", "");
    this.say(reason);
    if (!this.dialog.open) this.dialog.showModal();
  }

  private answered(reply: Message): void {
    if (reply.type === "refused") {
      this.say(String(reply.reason));
      return;
    }
    this.dialog.close();
    this.joined(String(reply.name));
  }

  private act(action: string): void {
    const typed = (name: string) => this.part<HTMLInputElement>(`[name=${name}]`).value;
    const [name, password, invite] = [typed("username").trim(), typed("password"), typed("invite")];
    if (new TextEncoder().encode(name).length > 64) {
      this.say("that name is too long");
      return;
    }
    this.say(action === "close" ? "" : "one moment…");
    this.loggingIn = ["login", "create", "play"].includes(action);
    if (action === "close") this.dialog.close();
    else if (action === "logout") this.connection.send({ type: "logout" });
    else if (action === "register")
      this.connection.ask({ type: "register", name, password }).then((reply) => this.answered(reply));
    else if (action !== "play") this.connection.logIn({ name, password, invite, create: action === "create" });
    else if (invite) this.connection.logIn({ invite });
    else this.connection.resume();
  }

  private show(standing: Standing, name: string): void {
    this.standing = standing;
    this.opener.textContent = { out: "Log in", guest: "Guest", member: name }[standing];
    this.part("h2").textContent = { out: "Log in", guest: "You are a guest", member: `You are ${name}` }[standing];
    for (const part of this.form.querySelectorAll<HTMLElement>("[data-when]")) {
      part.hidden = !part.dataset.when?.includes(standing);
    }
    this.say("");
  }

  private say(text: string): void {
    this.part("[role=alert]").textContent = text.charAt(0).toUpperCase() + text.slice(1);
  }

  private part<T extends HTMLElement>(selector: string): T {
    return this.dialog.querySelector(selector) as T;
  }
}
