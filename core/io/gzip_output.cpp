#include "core/io/gzip_output.h"

#include <array>
#include <new>
#include <zlib.h>

namespace tracelane {

GzipOutput::GzipOutput(Output& packed) : packed_(packed), stream_(std::make_unique<z_stream>())
{
    constexpr int withGzipHeader = 16;
    if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + withGzipHeader, 8, Z_DEFAULT_STRATEGY) !=
        Z_OK)
        throw std::bad_alloc();
}

GzipOutput::~GzipOutput()
{
    deflateEnd(stream_.get());
}

void GzipOutput::write(Bytes bytes)
{
    stream_->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_->avail_in = static_cast<uInt>(bytes.size());
    drain(Z_NO_FLUSH);
}

void GzipOutput::commit()
{
    drain(Z_FINISH);
    packed_.commit();
}

void GzipOutput::drain(int flush)
{
    std::array<char, 65'536> room;
    do {
        stream_->next_out = reinterpret_cast<Bytef*>(room.data());
        stream_->avail_out = static_cast<uInt>(room.size());
        deflate(stream_.get(), flush);
        packed_.write({room.data(), room.size() - stream_->avail_out});
    } while (stream_->avail_out == 0);
}

}  // namespace tracelane
