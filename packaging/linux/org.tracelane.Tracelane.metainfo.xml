<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.tracelane.Tracelane</id>
  <name>Tracelane</name>
  <summary>View kernel tracepoint recordings</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Tracelane says why an app waited for storage, on which file, and who caused it. It records a phone over adb, or
      opens recordings from perf, simpleperf, trace-cmd, ftrace, blktrace and Perfetto.
    </p>
    <ul>
      <li>Lanes for each CPU, for UFS commands and for block requests, and charts of f2fs activity</li>
      <li>Tables of latencies, bursts and fsyncs, to filter, compare and export as CSV</li>
      <li>A command line that gives the same answers</li>
    </ul>
  </description>
  <launchable type="desktop-id">tracelane.desktop</launchable>
  <provides>
    <binary>tracelane</binary>
    <binary>tracelane-cli</binary>
    <mediatype>application/x-perf-data</mediatype>
    <mediatype>application/x-trace-cmd-data</mediatype>
    <mediatype>application/x-perfetto-trace</mediatype>
    <mediatype>application/x-tracelane-workspace</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="2.0.0" date="2026-12-31"/>
    <release version="1.0.0" date="2026-12-25"/>
  </releases>
</component>
