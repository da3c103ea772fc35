// The scene's materials, for hits in lanes.
#pragma once

#include <coarea/kit/wide/automaton.hpp>
#include <coarea/kit/wide/surfaces.hpp>

namespace coarea {

using WideBsdf = BsdfOf<Lanes>;

class WideMaterials {
public:
    WideMaterials(const WideSurfaces& surfaces, const WideAutomaton& automaton);

    // The automaton's columns for the events at a surface.
    Lanes reflection(Lanes surface) const { return reflection_[surface]; }
    Lanes refraction(Lanes surface) const { return refraction_[surface]; }
    Mask scatters(Lanes surface) const { return kind_[surface] > black; }

    // Gives a wavelength, and its weight, to the paths that meet their first dispersive glass.
    // Until then `nanometres` is 0. `draw()` gives a number for each lane.
    template <class Draw>
    void disperse(const WideHit& hit, Mask active, const Draw& draw, Lanes& nanometres,
                  RgbLanes& weight) const {
        if (!surfaces_.scene().disperses()) return;
        const Mask plain = cauchy_b_[hit.position.glass] == 0 && cauchy_b_[hit.beyond] == 0;
        active = active && kind_[hit.position.surface] == glass && nanometres == 0 && !plain;
        if (!any(active)) return;
        Lanes drawn = nanometres;
        RgbLanes tint = RgbLanes::grey(1);
        for_each_lane(active, [&, u = draw()](int i) {
            const Wavelength wavelength = Wavelength::sample(lane(u, i));
            set_lane(drawn, i, wavelength.nanometres);
            set_lane(tint, i, wavelength.weight);
        });
        nanometres = drawn;
        weight *= tint;
    }

    WideBsdf bsdf(const WideHit& hit, const Vec3Lanes& travel, Lanes nanometres, Mask active,
                  bool from_light) const;

private:
    static constexpr float black = 0, diffuse = 1, metal = 2, complex_metal = 3, glass = 4;

    Lanes ior(Lanes piece, Lanes nanometres) const {
        if (!surfaces_.scene().disperses()) return ior_[piece];
        return Material::ior_at(select(nanometres > 0, nanometres, Wavelength::reference),
                                ior_[piece], cauchy_b_[piece]);
    }

    const WideSurfaces& surfaces_;
    bool bent_, any_rough_ = false, any_texture_;
    Table kind_, roughness_, textured_, ior_, cauchy_b_, reflection_, refraction_;
    ColorTable color_, eta_, k_;
};

inline WideMaterials::WideMaterials(const WideSurfaces& surfaces, const WideAutomaton& automaton)
    : surfaces_(surfaces),
      bent_(surfaces.scene().features().contains("smooth normals")),
      any_texture_(surfaces.scene().features().contains("texture")) {
    const auto add = [&](const Surface& surface) {
        const Material& material = surface.material;
        kind_.push(material.is_black()                        ? black
                   : material.is_glass()                      ? glass
                   : material.type == Material::Type::diffuse ? diffuse
                   : material.complex                         ? complex_metal
                                                              : metal);
        any_rough_ |= material.roughness > 0;
        roughness_.push(material.roughness);
        textured_.push(material.texture ? 1 : 0);
        ior_.push(material.ior);
        cauchy_b_.push(material.cauchy_b);
        reflection_.push(automaton.column(surface.reflection));
        refraction_.push(automaton.column(surface.refraction));
        color_.push(material.color);
        const auto [eta, k] = material.complex.value_or(Material::ComplexIndex{});
        eta_.push(eta);
        k_.push(k);
    };
    add({});
    for (const Surface& surface : surfaces.scene().surfaces()) add(surface);
}

inline WideBsdf WideMaterials::bsdf(const WideHit& hit, const Vec3Lanes& travel, Lanes nanometres,
                                    Mask active, bool from_light) const {
    const Lanes surface = hit.position.surface, kind = select(active, kind_[surface], black);
    const Lanes side = select(dot(hit.normal, travel) > 0, -1, 1);
    WideBsdf bsdf{-travel,
                  hit.normal * side,
                  hit.shading * side,
                  color_[surface],
                  kind > diffuse,
                  no_lanes(),
                  kind == glass,
                  kind == complex_metal,
                  0,
                  1};
    bsdf.from_light = from_light;
    bsdf.bent = bent_;
    if (any(bsdf.glass)) {
        bsdf.eta = ior(hit.beyond, nanometres) / ior(hit.position.glass, nanometres);
    }
    if (any_rough_) {
        bsdf.alpha = roughness_[surface];
        bsdf.rough = active && bsdf.alpha > 0 && !(bsdf.glass && bsdf.eta == 1);
        bsdf.smooth = bsdf.smooth && !bsdf.rough;
        bsdf.complex_eta = eta_[surface];
        bsdf.complex_k = k_[surface];
    }
    if (any_texture_) {
        RgbLanes color = bsdf.color;
        for_each_lane(active && textured_[surface] > 0, [&, copy = hit](int i) {
            set_lane(color, i, surfaces_.hit(copy, i).color());
        });
        bsdf.color = color;
    }
    return bsdf;
}

// Keeps smooth glass from drawing a branch that leads to no wanted path. `least` is the lowest
// chance of a reflection, where both branches are wanted.
inline void choose_branches(WideBsdf& bsdf, Mask may_reflect, Mask may_refract, float least) {
    bsdf.least_chance = select(may_refract, least, 1);
    bsdf.most_chance = select(may_reflect, 1, 0);
}

}  // namespace coarea
