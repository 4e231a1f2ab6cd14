<?xml version="1.0" encoding="UTF-8"?>
<?xml-stylesheet type="text/xsl" href="https://shiomidai.example/cda.xsl"?>
<ClinicalDocument xmlns="urn:hl7-org:v3" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="urn:hl7-org:v3 CDA.xsd">
  <realmCode code="JP"/>
  <typeId root="2.16.840.1.113883.1.3" extension="POCD_HD000040"/>
  <templateId root="2.16.840.1.113883.2.2.1.5.1"/>
  <id root="7c1e52aa-90b1-4c3e-8f55-0a1b2c3d4e5f"/>
  <code code="18842-5" codeSystem="2.16.840.1.113883.6.1" codeSystemName="LOINC" displayName="Discharge summary"/>
  <title>退院時サマリー</title>
  <effectiveTime value="20240409153000+0900"/>
  <recordTarget>
    <patientRole classCode="PAT">
      <id root="1.2.392.200119.6.102.11419990027" extension="48201937"/>
      <addr use="HP"><postalCode>235-0022</postalCode><state>神奈川県</state>横浜市磯子区汐見台2-4-1</addr>
      <telecom value="tel:045-555-0172" use="HP"/>
      <telecom value="mailto:chikage@example.jp"/>
      <patient>
        <name use="IDE"><family>真壁</family><given>千景</given></name>
        <name use="SYL"><family>マカベ</family><given>チカゲ</given></name>
        <administrativeGenderCode code="F" codeSystem="2.16.840.1.113883.5.1"/>
        <birthTime value="19581123"/>
      </patient>
    </patientRole>
  </recordTarget>
  <author>
    <time value="20240409"/>
    <assignedAuthor>
      <id root="1.2.392.200250.3.3.2" extension="D77031"/>
      <assignedPerson><name><prefix>Dr.</prefix>鵜飼 宗一郎</name></assignedPerson>
      <representedOrganization><name>汐見台記念病院</name></representedOrganization>
    </assignedAuthor>
  </author>
  <component><structuredBody><component><section>
    <title>入院経過</title>
    <text>
      <paragraph>真<content ID="makabe1" styleCode="Bold">壁</content>さんは橋本病で通院中。梶浦医師がメトホルミン500mgを開始した。</paragraph>
      <table><tbody><tr><th>保険者番号</th><td>06139990</td></tr><tr><th>eGFR</th><td>58</td></tr></tbody></table>
    </text>
    <entry><observation classCode="OBS" moodCode="EVN">
      <code code="4548-4" codeSystem="2.16.840.1.113883.6.1" displayName="HbA1c"/>
      <text><reference value="#makabe1"/></text>
      <effectiveTime><low value="20240409"/></effectiveTime>
      <value xsi:type="PQ" value="7.2" unit="%"/>
    </observation></entry>
    <entry><observation classCode="OBS" moodCode="EVN">
      <code code="777-3" codeSystem="2.16.840.1.113883.6.1" displayName="血小板数"/>
      <value xsi:type="PQ" value="201904" unit="/uL"/>
    </observation></entry>
    <entry><observation classCode="OBS" moodCode="EVN">
      <code code="445518008" codeSystem="2.16.840.1.113883.6.96"/>
      <value xsi:type="PQ" value="97" unit="a"/>
    </observation></entry>
    <entry><observationMedia classCode="OBS" moodCode="EVN">
      <value mediaType="application/pdf" representation="B64">JVBERi0xLjQK</value>
    </observationMedia></entry>
  </section></component></structuredBody></component>
</ClinicalDocument>
