// The head of the page, the pair matrix, and what each gate said.
const verdictOrder = ["FAIL", "INCONCLUSIVE", "PASS"];

function heading(sections) {
  const gates = sections.flatMap(section => section.data.points.flatMap(
      point => point.gates.map(gate => ({section, point, gate}))));
  const rank = ({gate}) => verdictOrder.indexOf(gate.verdict);
  gates.sort((a, b) => rank(a) - rank(b));
  const counts = verdictOrder.map(v => [gates.filter(({gate}) => gate.verdict === v).length, v]).filter(([n]) => n);
  const several = sections.length > 1, swept = sections.some(section => section.sweep.axes.length);
  const title = several ? `${sections.length} experiments` : sections[0].title;
  document.title = [counts[0]?.[1], title].filter(Boolean).join(": ");

  const link = (verdict, section, name, at, finding, go) => Object.assign(
      row([badge(verdict), ...several ? [section.title] : [], name, ...swept ? [at] : [], finding]),
      {className: "link", tabIndex: 0, onclick: go, onkeydown: event => event.key === "Enter" && go()});
  // In a long list, each experiment's passes make one row.
  const folded = ({gate}) => gates.length > 24 && gate.verdict === "PASS";
  const rows = gates.filter(each => !folded(each)).map(({section, point, gate}) =>
      link(gate.verdict, section, gate.name, sweepText(point.sweep), gate.summary, () => section.goTo(point, gate)));
  for (const section of sections) {
    const own = gates.filter(each => each.section === section && folded(each));
    if (!own.length) continue;
    const points = unique(own.map(({point}) => point)).length;
    rows.push(link("PASS", section, unique(own.map(({gate}) => gate.name)).join(", "), points > 1 ? `${points} points` : sweepText(own[0].point.sweep),
                   `${own.length} PASS`, () => section.node.scrollIntoView()));
  }
  const command = el("pre", report.command);
  const copy = () => { getSelection().selectAllChildren(command); document.execCommand("copy"); };
  const step = d3.max(report.images, image => image.step);
  return el("header",
      el("h1", counts.length > 0 && badge(counts[0][1]), title),
      gates.length !== 1 && el("p.dim", counts.length ? counts.map(count => count.join(" ")).join(", ") : "No gate ran, so there is no verdict."),
      gates.length > 1 ? el("div.scroll.verdicts", table(["Verdict", ...several ? ["Experiment"] : [], "Gate", ...swept ? ["At"] : [], "Finding"], rows))
                       : gates.map(({gate}) => el("p.verdicts", el("b", gate.summary))),
      el("div.command", el("span.dim", `To reproduce, with coarea ${report.version}`), command, el("button", {onclick: copy}, "Copy")),
      step > 1 && el("p.notice.reduced", `To keep this file small, its larger pictures are reduced: one value is the mean of up to ${step} × ${step} ` +
                     "pixels. Verdicts and figures come from the full films, which are in the files beside this one."));
}

function pairMatrix({names, pairs, skipped}, gates, chosen) {
  const cell = (of, over) => {
    // A pair is divided once. Its mirror cell shows the reciprocal.
    const here = p => (p.of === of && p.over === over) || (p.of === over && p.over === of);
    if (skipped.some(here)) return el("span.dim", {title: skipped.find(here).reason}, "skipped");
    return pairs.filter(here).map(pair => {
      const gate = gates[pair.gate], {ratio, low, high} = gate.figures;
      const [r, a, b] = pair.of === of ? [ratio, low, high] : [ratio, high, low].map(v => v && 1 / v);
      return el(`button.pair.${gate.verdict}`, {title: `${pair.transport}\n${gate.summary}`, onclick: () => chosen(gate)},
                el("b", r ? r.toFixed(4) : "–"), el("small", a && b ? `${a.toFixed(4)} to ${b.toFixed(4)}` : "no interval"),
                el("small", gate.verdict));
    });
  };
  return [el("h3", "Pair matrix"),
          el("p.dim", "Each row over each column, on the paths that both cover, with its 99% interval. Click a pair to see its films."),
          el("div.wide", el("table.matrix", el("tr", el("th"), names.map(name => el("th", name))),
                            names.map(of => el("tr", el("th", of), names.map(over => el("td", cell(of, over)))))))];
}

function gateFindings(gate, detailed) {
  const {plots, ...figures} = gate.figures ?? {};
  const said = el("p", badge(gate.verdict), " ", el("b", gate.name), ": ", gate.summary);
  const details = gate.details.length > 0 && el("pre", gate.details.join("\n"));
  const rest = el("pre", JSON.stringify({figures, settings: gate.settings}, null, 2));
  return el("div.gate",
      detailed ? [said, details, el("details", el("summary", "Figures and settings"), rest)] : el("details", el("summary", said), details, rest),
      el("div.exhibits", asList(plots).map(each => plot(each)),
         gate.pictures.map(({name, image}) => captioned(picture(image), name))));
}
