// Sends the files chosen in an <input type="file" data-upload="COMMAND">, then gives the page that
// command with their ids. Its label holds a <progress> and a .problem to report in.

const STREAMED = /\.(zip|xml|age)$/i;

export function watchUploads(look) {
  addEventListener("change", async ({ target: input }) => {
    if (!input.matches?.("input[data-upload]") || !input.files.length) return;
    const label = input.closest("label");
    const [bar, problem] = [label.querySelector("progress"), label.querySelector(".problem")];
    problem.textContent = "";
    input.disabled = true;
    bar.hidden = false;
    try {
      const ids = await sendAll([...input.files], input.dataset, bar);
      look({ do: input.dataset.upload, fields: { uploads: ids.join(" ") } });
    } catch (error) {
      problem.textContent = error.message;
    }
    bar.hidden = true;
    input.disabled = false;
    input.value = "";
  });
}

async function sendAll(files, data, bar) {
  const limitOf = (file) => Number(STREAMED.test(file.name) ? data.streamLimit : data.tableLimit);
  if (files.length > Number(data.mostFiles) || files.some((file) => file.size > limitOf(file))) {
    throw new Error(data.tooLarge);
  }
  bar.max = files.reduce((bytes, file) => bytes + file.size, 1);
  const ids = [];
  let sent = 0;
  for (const file of files) {
    ids.push(await sendOne(file, data.failed, (bytes) => (bar.value = sent + bytes)));
    sent += file.size;
  }
  return ids;
}

// Not fetch, which does not say how much has been sent.
function sendOne(file, failed, report) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/uploads?name=${encodeURIComponent(file.name)}`);
    request.upload.onprogress = (event) => report(event.loaded);
    request.onerror = () => reject(new Error(failed));
    request.onload = () =>
      request.status === 200 ? resolve(request.responseText) : reject(new Error(request.responseText || failed));
    request.send(file);
  });
}
