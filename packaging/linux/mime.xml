<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-perf-data">
    <comment>perf or simpleperf recording</comment>
    <icon name="tracelane"/>
    <glob pattern="perf.data"/>
    <glob pattern="perf.data.old" weight="60"/>
    <glob pattern="*.perf.data"/>
    <magic priority="60">
      <match type="string" offset="0" value="PERFILE2"/>
      <match type="string" offset="0" value="2ELIFREP"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-trace-cmd-data">
    <comment>trace-cmd recording</comment>
    <icon name="tracelane"/>
    <glob pattern="trace.dat"/>
    <magic priority="60">
      <match type="string" offset="0" value="\027\010Dtracing"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <icon name="tracelane"/>
    <glob pattern="*.pftrace"/>
    <glob pattern="*.perfetto-trace"/>
  </mime-type>
  <mime-type type="application/x-tracelane-workspace">
    <comment>Tracelane workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="tracelane"/>
    <glob pattern="*.tracelane"/>
    <magic priority="60">
      <match type="string" offset="0" value="{">
        <match type="string" offset="1:16" value="&quot;tracelane_workspace&quot;"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
