// The description study: a world is two stocks, each with a name, a law and all its returns.

const BINS = study.laws[0].length;
const binStart = (bin) => study.bins.lowest + bin * study.bins.width;
const signed = (percent) => (percent > 0 ? "+" : "") + amount(percent, "{}%");

function drawWorld() {
  const names = shuffled(study.companies);
  const stocks = shuffled(study.laws).slice(0, 2);
  return stocks.map((law, stock) => ({
    name: names[stock],
    law,
    returns: range(study.days).map(() => Math.floor(drawPayoff(law))),
    chosenOn: [],
  }));
}

const REQUIRED_COLUMNS = ["stock", "report"];
const tableRows = () =>
  session.world.map(({ name, law, returns, chosenOn, prior, report }) => ({
    stock: name,
    prior,
    report,
    seen: range(BINS).map(
      (bin) => returns.filter((r) => r >= binStart(bin) && r < binStart(bin + 1)).length,
    ),
    true_shares: law,
    returns,
    chosen_on: chosenOn,
  }));

const profit = (stock, day) => (stock.returns[day - 1] * study.stake) / 100;

screens.day = ({ number }) => {
  const earnings = sum(
    session.world.flatMap((stock) => stock.chosenOn.map((day) => profit(stock, day))),
  );
  const tally = el("p", { class: "tally" }, `Earnings: ${amount(earnings)}`);
  const chosen = session.world.find((stock) => stock.chosenOn.includes(number));
  const result = (stock) => signed(stock.returns[number - 1]);
  const invest = (stock) => () => {
    stock.chosenOn.push(number);
    announce(session.world.map((each) => `${each.name}: ${result(each)}`).join(". "));
    show("next");
  };
  const cards = session.world.map((stock, index) => {
    const content = [el("small", {}, stock.name), el("b", {}, chosen ? result(stock) : "?")];
    const looks = `cell ${chosen ? "seen" : ""} ${stock === chosen ? "chosen" : ""}`;
    return button(`stock-${index}`, content, !chosen && invest(stock), { class: looks });
  });
  const prompt = chosen
    ? `You invested in ${chosen.name}. Your profit: ${amount(profit(chosen, number))}.`
    : `Where do you invest today's ${amount(study.stake)}?`;
  return [
    tally,
    el("p", { id: "prompt" }, unbroken(prompt)),
    el("div", { class: "stocks" }, cards),
    chosen && controls(nextButton()),
  ];
};

screens.form = ({ stock, column, asks }) => {
  const counts = (session.current.counts ??= Array(BINS).fill(0));
  const total = el("p", { id: "total", tabindex: -1, role: "status" });
  const showTotal = () => {
    total.textContent = `So far: ${sum(counts)} of ${study.days} days`;
    total.className = "";
  };
  const fields = range(BINS).map((bin) => {
    const oninput = ({ target }) => {
      counts[bin] = Number(target.value);
      showTotal();
      store();
    };
    const limits = { type: "number", inputmode: "numeric", min: 0, max: study.days, step: 1 };
    const input = el("input", {
      id: `bin-${bin}`,
      ...limits,
      placeholder: 0,
      value: counts[bin] || "",
      oninput,
      onwheel: ({ target }) => target.blur(), // or scrolling the page would change the number
    });
    const last = binStart(bin + 1) - (bin < BINS - 1 ? 1 : 0);
    return el("label", {}, `${signed(binStart(bin))} to ${signed(last)}`, input);
  });
  const onsubmit = (event) => {
    event.preventDefault();
    if (sum(counts) !== study.days) {
      total.textContent = `The sum is ${sum(counts)}. It must be ${study.days}.`;
      total.className = "wrong";
      return;
    }
    session.world[stock][column] = counts;
    next();
  };
  showTotal();
  const submit = el("button", { id: "next", class: "primary" }, "Continue");
  return [
    el("p", {}, `${asks} `, el("b", {}, session.world[stock].name), "?"),
    el("form", { class: "bins", onsubmit }, fields, controls(submit, total)),
  ];
};
