<?xml version="1.0" encoding="UTF-8"?>
<!-- FsShell refuses to start without this file. -->
<configuration />
