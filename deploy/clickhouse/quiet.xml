<!-- By default ClickHouse logs the text of every query, with its ids and search words, and keeps that for good. -->
<clickhouse>
    <logger>
        <level>warning</level>
    </logger>
    <text_log remove="1"/>
    <trace_log remove="1"/>
    <part_log remove="1"/>
    <processors_profile_log remove="1"/>
</clickhouse>
