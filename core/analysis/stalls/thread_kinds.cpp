#include "core/analysis/stalls/thread_kinds.h"

#include "core/analysis/files/file_system.h"
#include "core/analysis/mapping/bios.h"

#include <algorithm>
#include <array>

namespace tracelane {
namespace {

constexpr std::int32_t kernelThreadParent = 2;

bool hasKernelThreadName(Bytes name)
{
    static constexpr auto prefixes =
        std::to_array<Bytes>({"kthreadd", "kswapd",       "kcompactd",  "khugepaged",     "khungtaskd", "kauditd",
                              "ksmd",     "rcu_",         "oom_reaper", "watchdogd",      "kblockd",    "kgsl_",
                              "kgsl-",    "crtc_commit",  "crtc_event", "mdss_",          "sugov:",     "cfinteractive",
                              "core_ctl", "msm_thermal",  "hwrng",      "pool_workqueue", "psimon",     "mali-",
                              "dhd_",     "wlan_logging", "cds_",       "scheduler_threa"});
    // One for each CPU, as migration/3.
    const std::size_t slash = name.rfind('/');
    const bool isPerCpu = slash != Bytes::npos && slash + 1 < name.size() &&
                          name.find_first_not_of("0123456789", slash + 1) == Bytes::npos;
    return isPerCpu || std::ranges::any_of(prefixes, [&](Bytes prefix) { return name.starts_with(prefix); });
}

ThreadKind kindOfThread(const Trace& trace, const FileSystems& systems, const Thread& thread)
{
    const Bytes name = thread.name ? Bytes(*thread.name) : Bytes();
    // What carried our own recording is no victim either.
    if (trace.info().recorder.starts_with("tracelane") && (name == "tracelane" || name == "toybox"))
        return ThreadKind::Kernel;
    if (thread.pid && *thread.pid != thread.tid && *thread.pid > kernelThreadParent)
        return ThreadKind::App;
    if (thread.tid <= 0 || isKernelWorker(name))
        return ThreadKind::Worker;
    for (const FileSystem* system : systems.all) {
        for (const auto& [prefix, purpose] : system->workers) {
            if (name.starts_with(prefix))
                return purpose == Purpose::Unknown ? ThreadKind::Worker : ThreadKind::Kernel;
        }
        if (!system->name.empty() && name.starts_with(std::string(system->name) + "_"))
            return ThreadKind::Kernel;
    }
    const std::int32_t parent = thread.lifeStart > 0 ? trace.thread(thread.lifeStart - 1).tid : -1;
    if (parent == kernelThreadParent || hasKernelThreadName(name))
        return ThreadKind::Kernel;
    return parent > 0 ? ThreadKind::App : ThreadKind::Unsure;
}

}  // namespace

ThreadKinds ThreadKinds::compute(Context& context)
{
    const std::vector<Thread>& threads = context.trace.threads();
    const auto& systems = context.get<FileSystems>();
    ThreadKinds kinds;
    kinds.byLife_.resize(threads.size(), ThreadKind::App);
    std::vector<bool> hasSeveralThreads(threads.size());
    for (const Thread& thread : threads) {
        ThreadKind& kind = kinds.byLife_[thread.life];
        kind = std::max(kind, kindOfThread(context.trace, systems, thread));
        if (thread.pid && *thread.pid != thread.tid)
            hasSeveralThreads[thread.process] = true;
    }
    for (const Thread& thread : threads) {
        if (kinds.of(thread) == ThreadKind::Unsure && hasSeveralThreads[thread.process])
            kinds.byLife_[thread.life] = ThreadKind::App;
    }
    return kinds;
}

}  // namespace tracelane
