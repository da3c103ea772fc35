// The array of texels that the shader reads the scene from. shader/layout.h describes its records.
#pragma once

#include <coarea/vector.hpp>

#include <bit>
#include <cstdint>
#include <vector>

namespace coarea::megakernel {

#include "shader/layout.h"

// An int or a float, as it was given.
struct Word {
    Word(int value = 0) : bits(value) {}
    Word(double value) : bits(std::bit_cast<int>(static_cast<float>(value))) {}

    int bits;
};

struct Texel {
    Texel(Word first = {}, Word second = {}, Word third = {}, Word fourth = {})
        : x(first), y(second), z(third), w(fourth) {}
    Texel(const Vec3& v, Word fourth = {}) : Texel(v.x, v.y, v.z, fourth) {}
    Texel(const Rgb& c, Word fourth = {}) : Texel(c.r, c.g, c.b, fourth) {}

    Word x, y, z, w;
};

class Heap {
public:
    int end() const { return static_cast<int>(texels_.size()); }
    // Both return the address of the first new texel.
    int add(std::initializer_list<Texel> record) {
        texels_.insert(texels_.end(), record);
        return end() - static_cast<int>(record.size());
    }
    int reserve(int count) {
        texels_.resize(texels_.size() + count);
        return end() - count;
    }
    Texel& operator[](int address) { return texels_[address]; }
    const std::vector<Texel>& texels() const { return texels_; }

private:
    std::vector<Texel> texels_;
};

}  // namespace coarea::megakernel
