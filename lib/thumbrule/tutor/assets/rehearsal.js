// `?rehearse`: the researcher's check that assignment and upload work, before anyone is paid.

const CURES = {
  EXPERIMENT_NOT_FOUND: "Copy the experiment id from DataPipe's dashboard into the study file.",
  DATA_COLLECTION_NOT_ACTIVE: "Enable data collection in DataPipe's dashboard.",
  CONDITION_ASSIGNMENT_NOT_ACTIVE: "Enable condition assignment in DataPipe's dashboard.",
  SESSION_LIMIT_REACHED: "Raise the session limit in DataPipe's dashboard.",
  INVALID_DATA: "In DataPipe's validation, allow CSV and require only the field trial_type.",
  INVALID_OWNER: "Check your DataPipe account.",
  INVALID_OSF_TOKEN: "Give DataPipe a new OSF token.",
  OSF_UPLOAD_ERROR: "Check that the OSF component exists, and that your token may write to it.",
  NO_REPLY: "DataPipe did not answer. Check your connection.",
};
let findings = [];
let checking = false;

const refusal = (what, error) => ({
  works: false,
  text: `${what} failed (${error}). ${CURES[error] ?? "Try again in a while."}`,
});

/** Two whole turns show a number of conditions that is too high as well as one too low. */
async function checkAssignment() {
  const count = CONDITIONS.length;
  if (count === 1) return { works: true, text: "With one condition, there is nothing to assign." };
  const turns = [];
  while (turns.length < 2 * count) {
    const { condition, error } = await requestCondition();
    if (error) return refusal("Assignment", error);
    turns.push(condition);
  }
  const works = range(count).every((n) => turns.filter((turn) => turn === n).length === 2);
  if (works) return { works, text: `Assignment works: all ${count} conditions came in turn.` };
  const cure = `Set the number of conditions to ${count} in DataPipe's dashboard.`;
  return { works, text: `Assignment failed: DataPipe gave ${turns.join(", ")}. ${cure}` };
}

/** A header with no rows, which the analysis and the pay list pass over. */
async function checkUpload() {
  const name = `rehearsal-${randomCode()}.csv`;
  const { error } = await uploadOnce(name, `participant,${REQUIRED_COLUMNS},trial_type\n`);
  if (error) return refusal("Upload", error);
  return { works: true, text: `Upload works. Look for ${name} in your OSF component.` };
}

async function runChecks() {
  [checking, findings] = [true, []];
  draw();
  findings = [await checkAssignment(), await checkUpload()];
  checking = false;
  draw();
}

function serviceChecks() {
  const finding = ({ works, text }) => el("li", { class: works ? "right" : "wrong" }, text);
  const label = checking ? "Checking…" : "Check DataPipe";
  return [
    paragraphs([
      `This asks DataPipe's experiment ${experiment} for conditions, and uploads one file without ` +
        "data, which counts toward your session limit. Run it before recruiting, not during.",
    ]),
    controls(button("check", label, !checking && runChecks, { class: "primary" })),
    el("ul", { id: "findings", role: "status" }, findings.map(finding)),
  ];
}

screens.rehearsal = () => {
  const playLink = (name) => el("li", {}, el("a", { href: `?rehearse&condition=${name}` }, name));
  const links = Object.entries(completion).map(([key, link]) => [key, link ?? "none"]);
  const hosted = location.protocol.startsWith("http");
  return [
    !hosted && el("p", { class: "wrong" }, "Participants need this page on a web host."),
    experiment ? serviceChecks() : paragraphs(["The study file names no DataPipe experiment."]),
    el("h2", {}, "Play a condition"),
    paragraphs(["Nothing is sent."]),
    el("ul", {}, CONDITIONS.map(playLink)),
    links.length > 0 && [
      el("h2", {}, "Completion links"),
      el("div", { class: "links" }, textTable([["When", "Link"], ...links])),
    ],
  ];
};
