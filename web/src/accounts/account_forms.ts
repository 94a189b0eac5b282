// The account panel's forms. Each has one purpose and one submit button, which is what Enter and password managers need.
import { box, button, type Child, field, make } from "../ui/dom";

export interface Typed {
  name: string;
  password: string;
  newPassword: string;
  invite: string;
}

// Passwords have always been cut here, so a longer one that was pasted still logs in.
const longestPassword = 250;

export function nameField(name = "", readOnly = false): HTMLElement {
  const typing = { autocapitalize: "off", spellcheck: false, required: true };
  return field("Name", make("input", { name: "username", autocomplete: "username", value: name, readOnly, ...typing }));
}

export function passwordField(label: string, autocomplete: "current-password" | "new-password"): HTMLElement {
  const typing = { type: "password", maxLength: longestPassword, spellcheck: false, required: true };
  return field(label, make("input", { name: autocomplete, autocomplete, ...typing }));
}

export function inviteField(label: string, required: boolean): HTMLElement {
  return field(label, make("input", { name: "invite", autocomplete: "off", spellcheck: false, required }));
}

/** A mistyped password cannot be recovered, so the player may look at it. */
function revealer(form: HTMLFormElement): HTMLElement {
  const passwords = form.querySelectorAll<HTMLInputElement>("[type=password]");
  const shown = make("input", { type: "checkbox" });
  shown.onchange = () => {
    for (const input of passwords) input.type = shown.checked ? "text" : "password";
  };
  return make("label", { className: "check" }, shown, "Show what I type");
}

export function accountForm(
  fields: Child[],
  submitLabel: string,
  submit: (typed: Typed) => void,
  back: () => void,
): HTMLFormElement {
  const form = make("form", { method: "post" }, ...fields);
  if (form.querySelector("[type=password]")) form.append(revealer(form));
  form.append(box("row end", button("Back", back), make("button", { className: "primary" }, submitLabel)));
  form.onsubmit = (event) => {
    event.preventDefault();
    const values = new FormData(form);
    const typed = (name: string) => String(values.get(name) ?? "");
    submit({
      name: typed("username").trim(),
      password: typed("current-password"),
      newPassword: typed("new-password"),
      invite: typed("invite").trim(),
    });
  };
  return form;
}
