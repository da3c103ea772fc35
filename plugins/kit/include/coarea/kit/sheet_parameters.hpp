// The parameters and counters that every sheet plugin has. A plugin whose family takes options
// derives from this, and starts a SheetJob itself.
#pragma once

#include <coarea/integrator.hpp>

namespace coarea {

class SheetParameters : public Integrator {
public:
    ChoiceParameter mode{this,
                         "mode",
                         {"correlated", "independent"},
                         "Whether all pixels gather the same sheets, or each draws its own."};
    IntegerParameter sheets{this,
                            "sheets",
                            0,
                            {0, 1e6},
                            "Draws exactly this many in each pass, and makes one pass the default "
                            "of `render`. With 0, the plugin chooses."};
    ChoiceParameter folds{this,
                          "folds",
                          {"integrated", "pointwise"},
                          "Whether 1 / J is integrated over the pixel near a silhouette. "
                          "Pointwise weights have infinite variance."};
    NumberParameter cutoff{this,
                           "cutoff",
                           0,
                           {0, 1},
                           "Discards crossings whose cosine with the sheet's normal is below "
                           "this. For studies: the film is biased."};
    Counter supports{this, "supports", 300, "Sheets built."};
    Counter candidates{this, "candidates", 1.5, "Rays tested against a sheet."};
    Counter fold_samples{this, "fold_samples", 4, "Rays warped across a fold."};
    Counter hits{this, "hits", 1, "Crossings of a sheet and a ray in the fog."};
    Counter tracked{this, "tracked", 550, "Crossings whose path is tracked through a grid."};
    Counter mesh_rays{this, "mesh_rays", 30, "Sightlines and last legs traced among the meshes."};
    Counter bent_rays{this, "bent_rays", 80, "Camera rays followed through glass and mirrors."};

protected:
    Coverage sheets_over(std::string paths, Features features = basic_scenes) const {
        return {std::move(paths), std::move(features), cutoff() > 0 ? Bias::biased : Bias::unbiased,
                true};
    }
};

}  // namespace coarea
