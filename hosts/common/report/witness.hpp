// Stands between a gate and its bench, and notes which films the gate opens.
#pragma once

#include <coarea/gate.hpp>

namespace coarea {

class Witness final : public Bench {
public:
    struct Opened {
        Node film;
        Subject* subject;
    };

    explicit Witness(Bench& bench) : bench_(bench) {}
    const std::vector<Opened>& opened() const { return opened_; }

    Subject& open(const Node& film, const Request& request) override {
        return *opened_.emplace_back(Opened{film, &bench_.open(film, request)}).subject;
    }
    std::unique_ptr<Subject> open_again(const Node& film, const Request& request) override {
        return bench_.open_again(film, request);
    }
    Rect frame(const Node& film) override { return bench_.frame(film); }
    Film read(const std::string& file) override { return bench_.read(file); }
    const Node& scene() const override { return bench_.scene(); }
    const Node& figures() const override { return bench_.figures(); }
    bool pinning() const override { return bench_.pinning(); }

private:
    Bench& bench_;
    std::vector<Opened> opened_;
};

}  // namespace coarea
