// The one dialog in which menus, the lobby and rooms are shown, a page at a time.
import { type Child, make, refill, write } from "./dom";
import { sentence } from "./text";

export interface DialogPage {
  name: string;
  /** Whatever the page shows. It is drawn again when this changes. */
  state(): unknown;
  draw(): Child[];
  /** Rewrites in place what changes too often to be part of the state. */
  update?(): void;
}

export class Dialog {
  private readonly content = make("div", { className: "content" });
  private readonly alert = make("p", { role: "alert" });
  private readonly element = make("dialog", { id: "dialog", tabIndex: -1 }, this.content, this.alert);
  private page?: DialogPage;
  private showings = 0;
  /** What is shown instead of nothing, while there is no game behind the dialog. */
  private home?: DialogPage;

  constructor() {
    document.body.append(this.element);
    this.element.oncancel = (event) => {
      event.preventDefault();
      this.back();
    };
    // A browser lets a second Escape close a dialog whatever the page says.
    this.element.onclose = () => {
      if (!this.element.open) this.back();
    };
  }

  get showing(): string | undefined {
    return this.page?.name;
  }

  show(page: DialogPage): void {
    const turned = page.name !== this.element.dataset.page || !this.element.open;
    this.page = page;
    ++this.showings;
    this.element.dataset.page = page.name;
    this.element.ariaLabel = sentence(page.name);
    this.say("");
    this.refresh();
    if (!this.element.open) this.element.showModal();
    // A screen reader starts reading from the focus.
    if (turned) Object.assign(this.content.querySelector("h2") ?? this.element, { tabIndex: -1 }).focus();
  }

  /** Shows it, and returns to it from any other page. With none, the dialog closes. */
  setHome(home?: DialogPage): void {
    this.home = home;
    this.back();
  }

  back(): void {
    this.page = undefined;
    if (this.home) this.show(this.home);
    else this.element.close();
  }

  refresh(): void {
    const { page } = this;
    if (!page) return;
    const focused = this.content.contains(document.activeElement) ? document.activeElement : null;
    const controls = () => [...this.content.querySelectorAll<HTMLElement>("input, select, button, a")];
    const place = focused ? controls().indexOf(focused as HTMLElement) : -1;
    refill(this.content, [this.showings, page.state()], () => page.draw());
    page.update?.();
    if (!focused || document.activeElement === focused) return;
    const label = (control: Element) => control.ariaLabel ?? control.textContent;
    const now = controls();
    const alike = now.filter((control) => label(control) === label(focused));
    const gap = (control: HTMLElement) => Math.abs(now.indexOf(control) - place);
    (alike.sort((a, b) => gap(a) - gap(b))[0] ?? now[place] ?? this.element).focus();
  }

  say(text: string): void {
    write(this.alert, sentence(text));
  }
}
