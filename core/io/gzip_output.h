#pragma once

#include "core/io/output.h"

#include <memory>

struct z_stream_s;  // NOLINT(readability-identifier-naming)

namespace tracelane {

// Compresses what is written into another output, which commit() commits too.
class GzipOutput final : public Output {
public:
    explicit GzipOutput(Output& packed);
    ~GzipOutput() override;

    void write(Bytes bytes) override;
    void commit() override;

private:
    void drain(int flush);

    Output& packed_;
    std::unique_ptr<z_stream_s> stream_;
};

}  // namespace tracelane
