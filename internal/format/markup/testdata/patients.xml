<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE Export [<!ENTITY doctor "鵜飼 宗一郎"><!ENTITY secret SYSTEM "secret.txt">]>
<Export xmlns="http://shiomidai.example/export" 作成者="柏木 澪">
  <?audit 梶浦医師が確認?>
  <Patients>
    <Patient id="48201937">
      <氏名>真壁 千景</氏名>
      <BirthDate>19581123</BirthDate>
      <主治医>&doctor;</主治医>
      <Drug><Name>メトホルミン</Name><Dose unit="mg">500</Dose></Drug>
      <HbA1c>7.2</HbA1c>
      <Note>真<b>壁</b>さんは橋本病で通院中。&secret;</Note>
      <Photo>iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==</Photo>
    </Patient>
    <!-- 久留島さんは転院 -->
    <Patient id="5530812">
      <氏名>久留島 &#x6FAA;</氏名>
      <BirthDate>19710609</BirthDate>
      <field name="電話番号">5555-0148</field>
      <HbA1c>6.4</HbA1c>
      <Note><![CDATA[<p>久<b>留島</b>さん、eGFR 58 &lt; 60</p>]]></Note>
    </Patient>
  </Patients>
</Export>
