#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/svg_animation.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/detail/text/output_file.hpp>
#include <routh/io/figures.hpp>
#include <routh/io/page.hpp>
#include <routh/io/svg.hpp>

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
body{font:15px system-ui,Helvetica,Arial,sans-serif;color:#222;background:#fff;max-width:1400px;margin:0 auto;padding:16px}
h1{font-size:24px;margin:8px 12px 20px}h2{font-size:16px;margin:8px 12px}
main{display:grid;gap:20px;grid-template-columns:repeat(auto-fill,minmax(min(100%,560px),1fr))}
figure{margin:0;min-width:0}svg{max-width:100%;height:auto}pre{margin:0 12px;white-space:pre-wrap;overflow-wrap:anywhere;font-size:13px}
figure p{display:flex;gap:10px;align-items:center;margin:0 12px;max-width:420px}
input{flex:1;min-width:0}button{width:5em;font:inherit}output{width:7em;font-variant-numeric:tabular-nums}
</style>
)";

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

/// A moving figure, with a button, a slider and a clock that runs from `first` to `last`.
inline std::string player_of(const std::string& svg, double playing_time, double first,
                             double last) {
    return text(
        "<figure data-playing=\"", playing_time, "\" data-first=\"", first, "\" data-last=\"", last,
        "\">", svg,
        R"(<p><button>Pause</button><input type="range" aria-label="Time" max="1" step="0.001" value="0">)",
        "<output aria-live=\"off\"></output></p></figure>\n");
}

inline std::string html_of(const Figure& figure) {
    if (const auto* const note = std::get_if<Note>(&figure)) {
        return "<figure><h2>" + escaped(note->title) + "</h2><pre>" + escaped(note->text) +
               "</pre></figure>\n";
    }
    const auto* const animation = std::get_if<Animation>(&figure);
    if (animation != nullptr && animation->picture && animation->picture->playing_time > 0) {
        const Picture& own = *animation->picture;
        return player_of(svg_of(*animation), own.playing_time, own.first_time, own.last_time);
    }
    if (animation == nullptr || animation->picture || animation->times.size() < 2) {
        return "<figure>" + to_svg(figure) + "</figure>\n";
    }
    const AnimationWriter writer(*animation);
    return player_of(writer.svg(), writer.playing_time(), animation->times.front(),
                     animation->times.back());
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
