// Results as LaTeX tables, for \input. They need no package.
#include <boost/regex/pending/unicode_iterator.hpp>

#include "common/report/tables.hpp"

namespace coarea {
namespace {

// pdfLaTeX stops at a character that its fonts lack, so that one is shown by its code instead.
constexpr const char* preamble = R"(% \input this file. It needs no package.
\providecommand\coareachar[2]{\ifdefined\Umathchar#1\else
  \ifcsname u8:\detokenize{#1}\endcsname{\def\TextSymbolUnavailable##1{[U+#2]}#1}\else[U+#2]\fi\fi}
)";

std::string escaped(const std::string& text) {
    std::string out;
    using Codes = boost::u8_to_u32_iterator<std::string::const_iterator>;
    for (Codes at(text.begin()); at.base() != text.end();) {
        const auto first = at.base();
        const std::uint32_t code = *at++;
        const std::string character(first, at.base());
        const auto is = [&](const char* set) { return character.find_first_of(set) == 0; };
        if (code < ' ' || code == 0x7F) {
            out += ' ';
        } else if (code > 0x7F) {
            out += fmt::format("\\coareachar{{{}}}{{{:04X}}}", character, code);
        } else if (is("#%&")) {
            out += "\\" + character;
        } else if (is("\\{}$_^~<>|\"")) {
            out += fmt::format("\\texttt{{\\symbol{{{}}}}}", code);  // the roman font lacks them
        } else if (is("[*-`'")) {
            out += "{" + character + "{}}";  // no ligature, and no argument of the \\ before it
        } else {
            out += character;
        }
    }
    return out;
}

std::string number(const Node* value, const char* format) {
    if (!value || value->kind() != Node::Kind::number) return "--";
    const std::string text = fmt::format(fmt::runtime(format), value->number());
    const auto e = text.find('e');
    if (e == std::string::npos) return "$" + text + "$";
    return fmt::format("${} \\times 10^{{{}}}$", text.substr(0, e), std::stoi(text.substr(e + 1)));
}

// A table for each run of rows from one experiment, with a column for each swept path.
template <class Cells>
std::string tables(const Node& results, const char* layout, const char* heading, Cells cells) {
    std::string out;
    const std::vector<Node>& rows = results.items();
    const auto experiment = [&](std::size_t i) { return rows[i].get("experiment", "").text(); };
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::vector<Node>& sweep = rows[i].at("sweep").entries();
        if (i == 0 || experiment(i) != experiment(i - 1)) {
            out += fmt::format("\n% {}\n\\noindent\\begin{{tabular}}{{{}{}}}\n\\hline\n",
                               escaped(experiment(i)), std::string(sweep.size(), 'l'), layout);
            for (const Node& value : sweep) out += escaped(value.key()) + " & ";
            out += fmt::format("{} \\\\\n\\hline\n", heading);
        }
        for (const Node& value : sweep) out += escaped(value_text(value)) + " & ";
        out += fmt::format("{} & {} \\\\\n", escaped(rows[i].at("name").text()), cells(rows[i]));
        if (i + 1 == rows.size() || experiment(i) != experiment(i + 1)) {
            out += "\\hline\n\\end{tabular}\n";
        }
    }
    return out;
}

}  // namespace

std::string to_latex(const Node& results) {
    const auto gate = [](const Node& row) {
        return row.at("verdict").text() + " & " + escaped(row.at("summary").text());
    };
    const auto film = [](const Node& row) {
        const Node& figures = row.at("figures");
        return join(
            {number(figures.find("seconds"), "{:.3g}"), number(figures.find("passes"), "{:.0f}"),
             number(figures.find("relative_mse"), "{:.2e}")},
            " & ");
    };
    return preamble +
           tables(results.at("gates"), "llp{0.5\\linewidth}", "Gate & Verdict & Finding", gate) +
           tables(results.at("films"), "lrrr", "Film & Seconds & Passes & Relative MSE", film);
}

}  // namespace coarea
