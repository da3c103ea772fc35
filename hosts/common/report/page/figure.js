// A paper's figure: a row for each crop, with every film's inset and then its error map.
const cropColours = ["#ff9f1c", "#2ec4b6", "#e0479e", "#8ac926", "#4d9de0"];

function outlineCrops(crops) {
  return (canvas, {step}) => {
    const context = canvas.getContext("2d");
    context.lineWidth = Math.max(1, Math.round(canvas.width / 120));
    crops.forEach(({rect}, i) => {
      const [x, y, width, height] = rect.map(v => v / step), out = context.lineWidth / 2;
      context.strokeStyle = cropColours[i % cropColours.length];
      context.strokeRect(x - out, y - out, width + 2 * out, height + 2 * out);
    });
  };
}

function paperFigure({figure, films, errors}, gain) {
  if (!figure) return null;
  const measured = figure.films.filter(film => film.errors.length);
  const line = (head, cell, error) => el("tr", el("th", head), figure.films.map(film => el("td", cell(film))),
                                         measured.map(film => el("td", error(film))));
  const rows = figure.views.map((view, v) => {
    const name = el("span", view.name);
    if (v > 0) name.style.borderBottom = `3px solid ${cropColours[(v - 1) % cropColours.length]}`;
    const inset = film => v > 0 ? picture(film.insets[v], gain)
        : picture(films.find(each => each.name === film.name).image, gain, outlineCrops(figure.views.slice(1)));
    return line(name, inset, film => picture(film.errors[v]));
  });
  const head = film => [el("b", film.name), film.name === figure.reference && el("div.dim", "reference")];
  const errorHead = ({name}) => [el("b", `error of ${name}`), el("div.dim",
      `relative MSE ${figureText(errors.find(error => error.name === name).figures.relative_mse, 3)}`)];
  const warnings = errors.flatMap(({name, figures}) => [
    figures.same_integral === false && `${name} and the reference are films of different integrals.`,
    figures.same_seed && `${name} and the reference share a seed, so its error may read too low.`,
    figures.non_finite > 0 && `The error of ${name} leaves out ${figures.non_finite} pixels that are not finite.`]);
  const scale = figure.scale && [
    el("p.dim", "Relative error of a pixel, on a log scale. Its ends include everything beyond them."),
    colourScale(gradient(figure.scale.colours.map(colour => colour.map(srgb))),
                d3.range(Math.round(Math.log10(figure.scale.high / figure.scale.low)) + 1).map(d => figureText(figure.scale.low * 10 ** d)))];
  return [el("h3", "Insets, at one exposure"), warnings.filter(Boolean).map(text => el("p.notice", text)),
          el("div.wide", el("table.insets", line("", head, errorHead), rows)), scale];
}

function filmTable({films, errors}) {
  if (!films.length) return null;
  const measured = errors.length > 0;
  return el("div.wide", table(
      ["Film", "Integrator", "Bias", "Passes", "Replicas", "Seconds", ...measured ? ["Relative MSE"] : []],
      films.map(film => "failure" in film ? row([film.name, film.failure]) : row([
        film.name, el("span", {title: film.integrator ? JSON.stringify(film.integrator) : ""}, film.integrator?.type ?? "–"),
        film.bias ?? "–", film.passes ?? "–", film.replicas, figureText(film.seconds, 3),
        ...measured ? [figureText(errors.find(error => error.name === film.name)?.figures.relative_mse, 3)] : []]))));
}
