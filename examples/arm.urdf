<?xml version="1.0"?>
<!-- An arm with a waist, a shoulder and an elbow. At zero angles it points along x. -->
<robot name="arm">
  <link name="base"/>

  <joint name="waist" type="continuous">
    <parent link="base"/>
    <child link="column"/>
    <axis xyz="0 0 1"/>
    <limit effort="20" velocity="4"/>
    <dynamics damping="0.2"/>
  </joint>
  <link name="column">
    <inertial>
      <origin xyz="0 0 0.15"/>
      <mass value="3"/>
      <inertia ixx="0.025" ixy="0" ixz="0" iyy="0.025" iyz="0" izz="0.005"/>
    </inertial>
  </link>

  <joint name="shoulder" type="revolute">
    <parent link="column"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.3"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-0.5" upper="2.5" effort="40" velocity="4"/>
    <dynamics damping="0.2"/>
  </joint>
  <link name="upper_arm">
    <inertial>
      <origin xyz="0.2 0 0"/>
      <mass value="2"/>
      <inertia ixx="0.002" ixy="0" ixz="0" iyy="0.028" iyz="0" izz="0.028"/>
    </inertial>
  </link>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0.4 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-2.6" upper="0" effort="20" velocity="4"/>
    <dynamics damping="0.1"/>
  </joint>
  <link name="forearm">
    <inertial>
      <origin xyz="0.15 0 0"/>
      <mass value="1"/>
      <inertia ixx="0.001" ixy="0" ixz="0" iyy="0.011" iyz="0" izz="0.011"/>
    </inertial>
  </link>

  <joint name="flange" type="fixed">
    <parent link="forearm"/>
    <child link="tool0"/>
    <origin xyz="0.35 0 0"/>
  </joint>
  <link name="tool0">
    <inertial>
      <mass value="0.5"/>
      <inertia ixx="0.0002" ixy="0" ixz="0" iyy="0.0002" iyz="0" izz="0.0002"/>
    </inertial>
  </link>
</robot>
