// The dialog in which a player logs in or out, registers, changes their password or becomes another player.
// A page shows one account in its life: every change of player is a reload, so nothing of one is left for the next.
import { type Connection, setAddress } from "../net/connection";
import type { Credentials, Message, Welcome } from "../net/messages";
import { box, button, type Child, faint, fill, make, write } from "../ui/dom";
import { counted, sentence } from "../ui/text";
import { askBeforeClosing, reloadPage } from "../util/reload";
import { accountForm, inviteField, nameField, passwordField, type Typed } from "./account_forms";
import { checkLogin } from "./login_check";
import { loginList } from "./login_list";
import { type Login, titleOf } from "./saved_logins";

const asksForInvite = (reason: string) => reason.includes("invite code");

export class AccountPanel {
  private readonly heading = make("h2", { id: "account-title" });
  private readonly about = make("p", { id: "account-about" });
  private readonly alert = make("p", { id: "account-alert", role: "alert" });
  private readonly choices = box("content");
  private readonly dialog = make(
    "dialog",
    { id: "account-panel" },
    box("content", this.heading, this.about, this.alert, this.choices),
  );
  /** The next player follows the link that opened this window, and not this player into a room. */
  private nextFragment = location.hash.slice(1);
  private hasPlayed = false;
  /** While it is set, there is no game behind the panel, which therefore stays open. */
  private dismissal?: string;
  private isAtHome = true;
  private isWaiting = false;
  private isLeaving = false;

  constructor(
    private readonly opener: HTMLElement,
    private readonly connection: Connection,
    private readonly registerLabel = "Keep this player",
  ) {
    const { dialog } = this;
    document.body.append(dialog);
    this.describe(dialog);
    dialog.oncancel = (event) => {
      if (this.dismissal === undefined) return;
      event.preventDefault();
      this.showHome();
    };
    dialog.onclose = () => {
      if (dialog.open) return;
      // A browser lets a second Escape close a dialog whatever the page says.
      if (this.dismissal !== undefined) return this.showHome();
      fill(this.choices);
      // Space is a hotkey, and must not open this again.
      opener.blur();
    };
    opener.onclick = () => this.open();
    write(opener, "Log in");
    askBeforeClosing(() => connection.logins.unsaved.some(({ name }) => !name));
  }

  open(): void {
    this.showHome();
  }

  joined(name: string): void {
    // After the page has settled, or its lobby would cover the warning.
    if (!this.hasPlayed && !name && this.isUnsaved) setTimeout(() => this.showHome());
    this.hasPlayed = true;
    write(this.opener, name || "Guest");
  }

  shutOut(reason: string): void {
    if (this.hasPlayed) {
      this.connection.logins.leaveDismissal(reason);
      this.reload();
      return;
    }
    this.dismissal = reason;
    this.showHome();
    if (asksForInvite(reason)) this.showInvite(reason);
  }

  private get isUnsaved(): boolean {
    const { logins, login } = this.connection;
    return logins.unsaved.some(({ token }) => token === login?.token);
  }

  private showHome(news = this.dismissal): void {
    const { login, logins } = this.connection;
    const others = logins.all().filter(({ token }) => token !== login?.token);
    const list = loginList(others, {
      play: ({ token }) => this.enter({ token }),
      forget: (chosen) => this.confirmLoss(chosen, "Forget", () => this.forget(chosen)),
    });
    const newcomers = box(
      "row",
      button("Play as a new guest", () => this.enter({})),
      button("Log in", () => this.showLogin()),
      login?.name !== "" && button("Create account", () => this.showCreate()),
    );
    if (login) this.showPlayer(login, [...list, newcomers]);
    else {
      const { current } = logins;
      const ended = current?.refused && !others.some(({ name, refused }) => name === current.name && !refused);
      const logInAgain =
        ended && current.name && button(`Log in as ${current.name}`, () => this.showLogin(current.name));
      const [known, refused] = list;
      this.show("Who is playing?", "", logInAgain || false, known, newcomers, refused);
      this.choices.querySelector("button")?.classList.add("primary");
    }
    this.isAtHome = true;
    this.say(news ?? "");
  }

  private showPlayer(login: Login, others: Child[]): void {
    const kept = this.isUnsaved
      ? "This browser is not letting the page store anything, so it will forget you when this tab closes."
      : "This browser remembers you.";
    const advice = login.name ? "" : " With a name and a password, you can come back from any browser.";
    this.show(
      login.name ? `You are ${login.name}` : "You are a guest",
      kept + advice,
      box(
        "row",
        login.name
          ? button("Change password", () => this.showPasswordChange(login.name))
          : button(this.registerLabel, () => this.showRegister(this.registerLabel), "primary"),
        button("Log out", () => this.confirmLoss([login], "Log out", () => this.logOut())),
      ),
      make("h3", {}, "Play as someone else"),
      make(
        "p",
        { className: "faint" },
        `This changes only this window, and you can come back to ${titleOf(login)} here.`,
      ),
      ...others,
      box(
        "row end",
        button("Close", () => this.dialog.close()),
      ),
    );
  }

  private showLogin(known = ""): void {
    const fields = [nameField(known), passwordField("Password", "current-password")];
    const { login } = this.connection;
    const about = login ? `This browser goes on remembering ${titleOf(login)}.` : "";
    this.showForm("Log in", about, fields, ({ name, password }) => this.enter({ name, password }));
    this.choices.append(
      box(
        "row",
        faint("No account yet?"),
        button("Create account", () => this.showCreate()),
      ),
    );
  }

  private showCreate(): void {
    // A guest's way to an account is to register, which keeps what they have.
    if (this.connection.login?.name === "") {
      this.showRegister("Create account");
      return;
    }
    const invite = inviteField("Invite code, if this server needs one", false);
    const fields = [nameField(), passwordField("Password", "new-password"), invite];
    this.showForm("Create account", "This starts a new player.", fields, ({ name, newPassword, invite }) =>
      this.enter({ name, password: newPassword, invite, create: true }),
    );
  }

  private showInvite(reason: string): void {
    const about = "If you have an account already, go back and log in.";
    this.showForm("Play as a new guest", about, [inviteField("Invite code", true)], ({ invite }) =>
      this.enter({ invite }),
    );
    this.say(reason);
  }

  private showRegister(title: string): void {
    const fields = [nameField(), passwordField("Password", "new-password")];
    const about = "Choose a name and a password. You keep all that you have.";
    this.showForm(title, about, fields, async ({ name, newPassword }) => {
      const answer = await this.ask(() => this.connection.ask({ type: "register", name, password: newPassword }));
      if (answer?.type !== "registered") return;
      this.joined(String(answer.name));
      this.dialog.close();
    });
  }

  private showPasswordChange(name: string): void {
    const fields = [
      nameField(name, true),
      passwordField("Current password", "current-password"),
      passwordField("New password", "new-password"),
    ];
    const about = "This logs you out everywhere but in this browser.";
    this.showForm("Change password", about, fields, async ({ password, newPassword }) => {
      const request = { type: "change_password", password, new_password: newPassword };
      const answer = await this.ask(() => this.connection.ask(request));
      if (answer?.type === "done") this.showHome("your password has been changed");
    });
  }

  /** Someone with a name can log in again, so only a guest needs asking about. */
  private confirmLoss(logins: Login[], action: string, act: () => void): void {
    const guests = logins.filter(({ name }) => !name);
    if (guests.length === 0) {
      act();
      return;
    }
    this.show(
      `Lose ${guests.length === 1 ? titleOf(guests[0]) : counted(guests.length, "guest")} for good?`,
      "A guest has no password. Once this browser forgets a guest, nobody can play as them again.",
      box(
        "row end",
        button("Back", () => this.showHome(), "primary"),
        button(`${action} for good`, act),
      ),
    );
  }

  private forget(logins: Login[]): void {
    for (const { token } of logins) this.connection.logins.forget(token);
    this.showHome(`forgot ${logins.length === 1 ? titleOf(logins[0]) : counted(logins.length, "player")}`);
  }

  private async logOut(): Promise<void> {
    this.say("one moment…");
    this.nextFragment = location.hash ? "lobby" : "";
    await this.connection.logOut();
    this.reload();
  }

  /** The game goes on until the server has welcomed the next player. */
  private async enter(credentials: Credentials): Promise<void> {
    const { server, logins } = this.connection;
    const answer = await this.ask(() => checkLogin(server, credentials));
    if (answer?.type === "welcome") {
      this.connection.switchTo(answer as unknown as Welcome);
      this.reload();
    } else if (answer?.expired && credentials.token) {
      logins.update(credentials.token, { refused: true });
      this.showHome("this server does not know that player");
    } else if (answer && this.isAtHome && asksForInvite(String(answer.reason))) this.showInvite(String(answer.reason));
  }

  /** Says why, if it is refused. Does nothing while an earlier request is unanswered. */
  private async ask(request: () => Promise<Message>): Promise<Message | undefined> {
    if (this.isWaiting || this.isLeaving) return undefined;
    this.isWaiting = true;
    this.say("one moment…");
    const answer = await request();
    this.isWaiting = false;
    if (answer.type === "refused") this.say(String(answer.reason));
    return answer;
  }

  private reload(): void {
    if (this.isLeaving) return;
    this.isLeaving = true;
    setAddress(this.nextFragment);
    reloadPage();
  }

  private showForm(title: string, about: string, fields: Child[], submit: (typed: Typed) => void): void {
    this.show(
      title,
      about,
      accountForm(fields, title, submit, () => this.showHome()),
    );
  }

  private show(title: string, about: string, ...choices: Child[]): void {
    this.isAtHome = false;
    write(this.heading, title);
    write(this.about, about);
    this.say("");
    // A screen reader reads out a group that the focus enters, but not a dialog that was open already.
    const group = make("div", { className: "content", role: "group" }, ...choices);
    if (this.dialog.open) this.describe(group);
    fill(this.choices, group);
    if (!this.dialog.open) this.dialog.showModal();
    const controls = [...this.choices.querySelectorAll<HTMLInputElement | HTMLButtonElement>("input, button")];
    controls.find(({ value }) => !value)?.focus();
  }

  private describe(part: HTMLElement): void {
    part.setAttribute("aria-labelledby", this.heading.id);
    part.setAttribute("aria-describedby", `${this.about.id} ${this.alert.id}`);
  }

  private say(text: string): void {
    write(this.alert, sentence(text));
  }
}
