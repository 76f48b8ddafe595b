// Checks one cipher and, if it passes and work is given, does that. Prints one JSON object.
#include "check.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <iostream>
#include <random>
#include <stdexcept>

namespace {

using Clock = std::chrono::steady_clock;
using Words = std::vector<std::string>;

constexpr auto USAGE =
    "usage: aead CIPHER KEY_BITS native|portable [SEED RUNS PACKET_BYTES...]\n"
    "       aead CIPHER KEY_BITS native|portable until prepare|encrypt|decrypt SEED PACKET_BYTES";

struct Call {
    size_t packet_bytes;
    std::chrono::nanoseconds encrypt, decrypt;
};

std::ostream &operator<<(std::ostream &out, const Call &call) {
    return out << '[' << call.packet_bytes << ',' << call.encrypt.count() << ','
               << call.decrypt.count() << ']';
}

// Owns the buffers, which are written once beforehand so that no call pays for page faults.
class Workload {
  public:
    Workload(const Cipher &cipher, size_t key_bits, size_t seed, size_t capacity)
        : cipher(cipher), key_bytes(key_bits / 8), random(seed), plain(random_bytes(capacity)),
          sealed(capacity + TAG_BYTES, 1), opened(capacity, 1) {}

    // Making the key is outside the clock, and setting it up is inside.
    Call run(size_t size) {
        const Secret secret = fresh_secret();
        const auto start = Clock::now();
        seal(cipher, secret, plain, size, sealed);
        const auto middle = Clock::now();
        open(secret, size);
        const auto end = Clock::now();
        return {size, middle - start, end - middle};
    }

    // For a meter that counts whole processes: two that end a step apart differ by that step.
    void run_until(const std::string &step) {
        const Secret secret = fresh_secret();
        if (step != "prepare")
            seal(cipher, secret, plain, plain.size(), sealed);
        if (step == "decrypt")
            open(secret, plain.size());
    }

    bool recovered_the_packet() const {
        return opened == plain;
    }

  private:
    Secret fresh_secret() {
        return {random_bytes(key_bytes), random_bytes(IV_BYTES),
                random_bytes(cipher.associated_bytes)};
    }

    void open(const Secret &secret, size_t size) {
        if (!unseal(cipher, secret, sealed, size, opened))
            throw std::runtime_error("a packet failed its own authentication");
    }

    Bytes random_bytes(size_t size) {
        Bytes bytes(size);
        for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
            const uint64_t word = random();
            std::memcpy(&bytes[at], &word, std::min(sizeof word, size - at));
        }
        return bytes;
    }

    const Cipher cipher;
    const size_t key_bytes;
    std::mt19937_64 random; // Seeded, for a repeatable run. These keys protect nothing.
    const Bytes plain;
    Bytes sealed, opened;
};

size_t count(const std::string &word) {
    if (word.empty() || word.size() > 9 || word.find_first_not_of("0123456789") != word.npos)
        throw std::invalid_argument(word + " is not a whole number below a billion");
    return std::stoul(word);
}

double epoch_s() {
    const auto now = std::chrono::system_clock::now();
    return std::chrono::duration<double>(now.time_since_epoch()).count();
}

void print_timings(const Cipher &cipher, size_t key_bits, const Words &words) {
    const size_t seed = count(words[0]), runs = count(words[1]);
    std::vector<size_t> sizes;
    std::transform(words.begin() + 2, words.end(), std::back_inserter(sizes), count);
    Workload workload(cipher, key_bits, seed, *std::max_element(sizes.begin(), sizes.end()));

    const Call first = workload.run(sizes.front());
    std::vector<Call> calls;
    const double start_s = epoch_s();
    for (const size_t size : sizes)
        for (size_t run = 0; run < runs; run++)
            calls.push_back(workload.run(size));
    const double end_s = epoch_s();
    if (runs && !workload.recovered_the_packet())
        throw std::runtime_error("a packet did not survive its round trip");

    std::cout << std::fixed << R"(,"start_epoch_s":)" << start_s << R"(,"end_epoch_s":)" << end_s
              << R"(,"calls":[)" << first;
    for (const Call &call : calls)
        std::cout << ',' << call;
    std::cout << ']';
}

void run_steps(const Cipher &cipher, size_t key_bits, const Words &words) {
    const std::string &step = words[0];
    if (words.size() != 3 || (step != "prepare" && step != "encrypt" && step != "decrypt"))
        throw std::invalid_argument(USAGE);
    Workload(cipher, key_bits, count(words[1]), count(words[2])).run_until(step);
}

void report(const Words &words) {
    if ((words.size() != 3 && words.size() < 6) || (words[2] != "native" && words[2] != "portable"))
        throw std::invalid_argument(USAGE);
    const Cipher cipher =
        select_cipher(words[0], words[2] == "native" ? Path::native : Path::portable);
    const size_t key_bits = count(words[1]);
    const Checked checked = check(cipher, words[0], key_bits);

    std::cout << R"({"cryptopp":)" << CryptoPP::LibraryVersion() << R"(,"code_path":")"
              << cipher.encryptor()->AlgorithmProvider() << R"(","hash_path":")"
              << hash_path(cipher) << R"(","tag":")" << checked.tag << R"(","fault":")"
              << checked.fault << '"';
    if (checked.fault.empty() && words.size() > 3) {
        if (words[3] == "until")
            run_steps(cipher, key_bits, Words(words.begin() + 4, words.end()));
        else
            print_timings(cipher, key_bits, Words(words.begin() + 3, words.end()));
    }
    std::cout << "}\n";
}

} // namespace

int main(int argc, char **argv) {
    try {
        report(Words(argv + 1, argv + argc));
        return 0;
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
