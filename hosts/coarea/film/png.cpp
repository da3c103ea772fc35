#include <coarea/kit/pixels.hpp>
#include <filesystem>

#include "coarea/film/jobs.hpp"
#include "coarea/film/maps.hpp"

namespace coarea {

int film_png(const Words& words) {
    Invocation call(words, "coarea film png FILE... [OPTION...]\nMakes a picture of each film.",
                    {{"exposure", "STOPS", "Brighten by this much. Default 0."},
                     {"tone", "auto|none", "With none, 1 is white, the same in every picture."},
                     {"crop", "X,Y,W,H", "Only these pixels."}},
                    "The picture of a single film. Default: FILE with .png for its extension.");
    Node settings = Node::map();
    for (const char* name : {"exposure", "tone"}) {
        if (call.arguments().has(name)) settings.set(name, call.arguments().get(name));
    }
    const auto files = call.files();
    std::vector<std::string> pictures;
    for (const std::string& file : files) {
        const std::string picture =
            call.output().value_or(std::filesystem::path(file).replace_extension(".png"));
        require_png(picture);
        if (std::ranges::count(pictures, picture) > 0) {
            throw Error("{}: the pictures of several films would be written here", picture);
        }
        require_apart(picture, files);
        pictures.push_back(picture);
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
        const FilmOutput output(call.registry(), pictures[i], settings);
        Image image = call.read(files[i]).mean;
        const Rect window = call.window("crop", image);
        output.write({cropped(std::move(image), window), {1}});
    }
    call.report(Node::map({{"files", Node::list_of(pictures)}}), join(pictures, "\n") + "\n");
    return 0;
}

}  // namespace coarea
