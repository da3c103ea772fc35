// A render's ledger and exact sums on disk: alone as a checkpoint, or after an EXR's last pixel.
// docs/long-runs.md has the format.
#pragma once

#include <fstream>
#include <optional>

#include "common/ledger.hpp"

namespace coarea {

inline constexpr std::string_view checkpoint_extension = ".checkpoint";
inline std::string checkpoint_of(const std::string& film) {
    return film + std::string(checkpoint_extension);
}

// These throw std::system_error, with no file name.
void write_sums(std::ostream& stream, const Ledger& ledger, const FilmSums& sums);
void copy_sums(std::ostream& stream, const std::string& checkpoint);

// Reads the ledger at once, and then the sums once. Its errors name the file.
class SumsFile {
public:
    static std::optional<SumsFile> open(const std::string& file);  // nothing if it holds no sums
    static SumsFile require(const std::string& file);

    const Ledger& ledger() const { return *ledger_; }
    FilmSums load();
    void add_to(FilmSums& sums);

private:
    SumsFile(std::string file, std::ifstream stream, std::uint64_t size);
    std::string block();
    template <class Read>
    auto naming_file(const Read& read);

    std::string file_;
    std::ifstream stream_;
    std::uint64_t left_;  // bytes
    std::optional<Ledger> ledger_;
};

}  // namespace coarea
