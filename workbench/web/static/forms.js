// marimo reuses elements between redraws, so what was typed survives them. That is wanted after
// an error and wrong for the next customer: a form is cleared just when its stamp changes.

const stamps = new WeakMap();

export function fieldsOf(form) {
  const fields = {};
  for (const control of form.querySelectorAll("input[name], select[name], textarea[name]")) {
    fields[control.name] = control.type === "checkbox" && !control.checked ? "" : control.value;
  }
  return fields;
}

export function syncForms() {
  for (const form of document.querySelectorAll("form[data-stamp]")) {
    const isNew = stamps.get(form) !== form.dataset.stamp;
    stamps.set(form, form.dataset.stamp);
    if (isNew) HTMLFormElement.prototype.reset.call(form);
    for (const select of form.querySelectorAll("select")) {
      const wanted = `${select.name} ${select.dataset.value}`;
      if (isNew || stamps.get(select) !== wanted) select.value = select.dataset.value;
      stamps.set(select, wanted);
    }
    if (isNew && form.matches("#panel")) firstToFill(form)?.focus();
  }
}

function firstToFill(form) {
  const controls = [...form.querySelectorAll("input[type=text], textarea")];
  return (form.matches(".question") && controls.find((control) => !control.value)) || controls[0];
}

export function fill(form, values) {
  for (const control of form.querySelectorAll("input[name]")) {
    const name = control.name.split(":")[0];
    if (name in values) control.value = values[name];
  }
  form.dispatchEvent(new Event("input", { bubbles: true }));
}
