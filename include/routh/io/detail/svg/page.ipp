#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/notes.hpp>
#include <routh/io/detail/svg/plot_frame.hpp>
#include <routh/io/detail/svg/svg_animation.hpp>
#include <routh/io/detail/svg/svg_map.hpp>
#include <routh/io/detail/svg/svg_plot.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/detail/text/output_file.hpp>
#include <routh/io/figures.hpp>
#include <routh/io/page.hpp>
#include <routh/io/svg.hpp>

#include <algorithm>
#include <filesystem>
#include <ostream>
#include <string>
#include <variant>

namespace routh {
namespace detail {

inline constexpr const char* page_head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<link rel="icon" href="data:,">
<style>
body{font:15px/1.4 system-ui,Helvetica,Arial,sans-serif;color:#222;background:#fff;max-width:1400px;margin:0 auto;padding:16px clamp(12px,2vw,28px);overflow-wrap:anywhere}
h1{font-size:24px;line-height:1.2;margin:8px 0 20px}h2{font-size:16px;margin:0 0 6px}
main{display:grid;gap:24px 32px;grid-template-columns:repeat(auto-fill,minmax(min(100%,480px),1fr))}
main>h2{grid-column:1/-1;font-size:19px;margin:0 0 -8px;padding-top:16px;border-top:1px solid #ccc}
figure{margin:0;min-width:0}pre{margin:0;white-space:break-spaces;font-size:13px}
.words{grid-column:1/-1}.words+.words{margin-top:-14px}.words h2{margin:0}.words p{margin:0;max-width:62em}
@media(min-width:760px){.words:has(h2){display:grid;gap:16px;grid-template-columns:7em 1fr;align-items:baseline}}
.chart{display:block;width:100%;box-sizing:border-box}.chart,.chart svg{overflow:visible}.chart path{vector-effect:non-scaling-stroke}
ul{display:flex;flex-wrap:wrap;justify-content:center;gap:2px 18px;margin:0;padding:0;font-size:14px}li{display:flex;gap:4px}li svg{flex:none;margin-top:3px}
.picture{display:block;width:100%;margin:0 auto}
.player{display:flex;gap:10px;align-items:center;margin:4px auto 0;max-width:440px}
input{flex:1;min-width:0;height:36px;accent-color:#0072b2}button{width:5em;height:36px;font:inherit}output{min-width:6.5em;white-space:nowrap;font-variant-numeric:tabular-nums}
.table{overflow:auto;max-height:85vh}table{width:max-content;border-spacing:0;font-size:14px;font-variant-numeric:tabular-nums}
th,td{max-width:min(20em,42vw);padding:3px 16px 3px 0;text-align:left;vertical-align:top;border-bottom:1px solid #e6e6e6}th{position:sticky;top:0;background:#fff;border-color:#888}
</style>
)";

inline constexpr const char* player_controls =
    R"(<p class="player"><button>Pause</button>)"
    R"(<input type="range" aria-label="Time" max="1" step="0.001" value="0">)"
    R"(<output aria-live="off"></output></p>)";

inline constexpr const char* page_script = R"html(<script>
for (const figure of document.querySelectorAll("figure[data-playing]")) {
  const [svg, button, slider, clock] = figure.querySelectorAll("svg,button,input,output");
  const {playing, first, last} = figure.dataset;
  const play = on => {
    on ? svg.unpauseAnimations() : svg.pauseAnimations();
    button.textContent = on ? "Pause" : "Play";
  };
  button.onclick = () => play(svg.animationsPaused());
  slider.oninput = () => { play(false); svg.setCurrentTime(slider.value * playing * 0.99999); };
  play(!matchMedia("(prefers-reduced-motion)").matches);
  (function tick() {
    if (!svg.animationsPaused()) slider.value = svg.getCurrentTime() / playing % 1;
    clock.value = +(+first + slider.value * (last - first)).toPrecision(4) + " s";
    requestAnimationFrame(tick);
  })();
}
</script>
)html";

/// A small picture grows a little where there is room. One that moves has a button, a slider and a
/// clock.
inline std::string html_of(const Animation& animation) {
    const auto& [elements, width, height, playing_time, first, last] = picture_of(animation);
    const std::string svg = svg_element(
        animation.title,
        text(R"(class="picture" viewBox="0 0 )", pixels(width, height), R"(" style="max-width:)",
             pixels(width * std::clamp(440 / height, 1.0, 1.3)), "px\""),
        elements);
    if (playing_time == 0) {
        return html_figure(animation.title, svg);
    }
    return html_figure(animation.title, svg + player_controls,
                       text(" data-playing=\"", playing_time, "\" data-first=\"", first,
                            "\" data-last=\"", last, '"'));
}

inline std::string html_of(const Figure& figure) {
    if (const auto* const plot = std::get_if<Plot>(&figure)) {
        return html_figure(plot->title, markup_of(*plot, Medium::page));
    }
    if (const auto* const map = std::get_if<ColourMap>(&figure)) {
        return html_figure(map->title, markup_of(*map, Medium::page));
    }
    const auto* const note = std::get_if<Note>(&figure);
    return note != nullptr ? html_of(*note) : html_of(std::get<Animation>(figure));
}

} // namespace detail

ROUTH_DECL std::string to_html(const Page& page) {
    const std::string title = detail::escaped(page.title);
    std::string html =
        detail::page_head + ("<title>" + title + "</title><h1>" + title + "</h1><main>\n");
    for (const Figure& figure : page.figures) {
        html += detail::html_of(figure);
    }
    return html + "</main>" + detail::page_script + "</html>\n";
}

ROUTH_DECL void write_html(const std::filesystem::path& file, const Page& page) {
    const std::string html = to_html(page);
    detail::write_file(file, [&](std::ostream& stream) { stream << html; });
}

ROUTH_DECL void write_svg(const std::filesystem::path& file, const Figure& figure) {
    const std::string svg = to_svg(figure);
    detail::write_file(file, [&](std::ostream& stream) { stream << svg; });
}

} // namespace routh
