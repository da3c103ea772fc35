// The base of every sheet plugin. One sheet is drawn per pass, and gathered by every pixel.
// A Family holds what is needed to draw sheets for one task:
//
//   Family(const Stage&, const PathSet&);
//   using Sheet = ...;                                  see sheet.hpp
//   const std::vector<Source>& sources() const;
//   std::optional<Sheet> draw(SobolSampler&) const;     none for a sheet that carries nothing
#pragma once

#include <coarea/kit/sheet_gather.hpp>
#include <coarea/kit/sobol.hpp>

namespace coarea {

template <class Family>
class SheetIntegrator : public Integrator {
public:
    std::unique_ptr<Job> start(const Task& task) const override {
        return std::make_unique<SheetJob>(*this, task);
    }

protected:
    Coverage sheets_over(std::string paths) const {
        return {std::move(paths), basic_scenes, cutoff_() > 0 ? Bias::biased : Bias::unbiased,
                true};
    }

private:
    using Sheet = typename Family::Sheet;

    struct SheetJob final : Job {
        SheetJob(const SheetIntegrator& integrator, const Task& task)
            : owner(integrator),
              stage(task.scene),
              family(stage, task.paths),
              window(task.window),
              settings{owner.folds_() == "integrated", static_cast<float>(owner.cutoff_())} {}

        std::unique_ptr<Batch> prepare(const Passes& passes) const override {
            return std::make_unique<SheetBatch>(*this, passes);
        }

        const SheetIntegrator& owner;
        Stage stage;
        Family family;
        Rect window;
        GatherSettings settings;
    };

    class SheetBatch final : public TileBatch {
    public:
        SheetBatch(const SheetJob& job, const Passes& passes)
            : TileBatch(job.window), job_(job), passes_(passes) {
            SobolSampler sampler(derive(passes.stream, 0));
            sheets_.reserve(passes.count);
            // A sheet that carries nothing still counts: the film divides by the passes.
            for (std::int64_t pass = passes.first; pass < passes.first + passes.count; ++pass) {
                sampler.start(pass);
                if (auto sheet = job.family.draw(sampler)) {
                    sheets_.push_back({*sheet, pass, {sampler.next_bits(), sampler.next_bits()}});
                }
            }
        }

    private:
        void render_tile(const Rect& pixels, Sink& sink) const override {
            const SheetIntegrator& owner = job_.owner;
            if (pixels.contains({job_.window.x, job_.window.y})) {
                sink.count(owner.supports_, passes_.count);
            }
            if (!TileView::sees_fog(job_.stage, pixels)) return;
            SheetGather<Sheet> gather(job_.stage, job_.family.sources(), job_.settings, pixels,
                                      passes_.stream, sink);
            for (const auto& drawn : sheets_) gather.add(drawn);
            gather.flush();
            sink.count(owner.candidates_, gather.candidates);
            sink.count(owner.fold_samples_, gather.fold_samples);
            sink.count(owner.hits_, gather.hits);
        }

        const SheetJob& job_;
        Passes passes_;
        std::vector<DrawnSheet<Sheet>> sheets_;
    };

    ChoiceParameter folds_{this,
                           "folds",
                           {"integrated", "pointwise"},
                           "Whether 1 / J is integrated over the pixel near a silhouette. "
                           "Pointwise weights have infinite variance."};
    NumberParameter cutoff_{this,
                            "cutoff",
                            0,
                            {0, 1},
                            "Discards crossings whose cosine with the sheet's normal is below "
                            "this. For studies: the film is biased."};
    Counter supports_{this, "supports", 300, "Sheets drawn."};
    Counter candidates_{this, "candidates", 1.5, "Pixels tested against a sheet."};
    Counter fold_samples_{this, "fold_samples", 4, "Rays warped across a fold."};
    Counter hits_{this, "hits", 1, "Crossings of a sheet and a camera ray in the fog."};
};

}  // namespace coarea
