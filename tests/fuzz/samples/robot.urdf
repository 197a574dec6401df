<robot><link name='a'/><link name='c'/>
<link name='b'><inertial><mass value='1'/><inertia ixx='1' ixy='0' iyy='1' izz='1'/></inertial></link>
<joint name='j' type='revolute'><parent link='a'/><child link='b'/><axis xyz='0 1 0'/><limit lower='-1' upper='1'/></joint>
<joint name='k' type='prismatic'><parent link='b'/><child link='c'/><origin rpy='1 0 0'/><mimic joint='j' offset='2'/></joint>
</robot>
